import type { DatabaseSource } from "@/db/location";
import type { Actor } from "@/lib/core/actor";
import { openDesk } from "@/lib/features/desk";
import type { OnProgress } from "@/lib/features/jobs";
import { performRun, type RunOrder } from "./runs/perform-run";

interface ResearchJob {
  order: RunOrder;
  actor: Actor;
  database: DatabaseSource;
  dataDir: string;
  publicUrl: string;
}

export async function research(
  { order, actor, database, dataDir, publicUrl }: ResearchJob,
  onProgress: OnProgress,
): Promise<null> {
  const desk = await openDesk({ ...database, clock: { nowMs: Date.now }, publicUrl: () => publicUrl });
  try {
    await performRun({ desk, actor, dataDir }, order, onProgress);
    return null;
  } finally {
    await desk.close();
  }
}
