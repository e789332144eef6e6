import { desc, lt } from "drizzle-orm";
import type { Database } from "@/db/database";
import { ifGiven } from "@/db/filters";
import { readHead } from "@/db/log";
import { auditDays } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { listCheckpoints, parseCheckpoint } from "./checkpoints";
import { listKeyEntries } from "./keys";

const DAYS_PER_PAGE = 14;
const CHECKPOINTS_SHOWN = 6;

/** Hashes, counts and public keys only, so it says nothing of any account. */
export async function readAuditStatus(db: Database, actor: Actor, { before }: { before?: string }) {
  authorize(actor, "read");
  return db.readConsistently(async (reader) => {
    const seals = await reader.orm
      .select()
      .from(auditDays)
      .where(ifGiven(lt, auditDays.day, before))
      .orderBy(desc(auditDays.day))
      .limit(DAYS_PER_PAGE + 1);
    const days = seals.slice(0, DAYS_PER_PAGE).map(parseCheckpoint);
    return {
      head: await readHead(reader),
      sealedDays: await reader.orm.$count(auditDays),
      /** Each day's seal, newest first. */
      days,
      /** The `before` of the next page. */
      olderDays: seals.length > DAYS_PER_PAGE ? (days.at(-1)?.day ?? null) : null,
      checkpoints: await listCheckpoints(reader, CHECKPOINTS_SHOWN),
      /** Newest first. */
      keys: (await listKeyEntries(reader)).reverse(),
    };
  });
}

export type AuditStatus = Awaited<ReturnType<typeof readAuditStatus>>;
