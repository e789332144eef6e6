import { notePass } from "@/db/watches";
import type { Runtime } from "@/lib/doors/runtime/runtime";
import { runOutbox } from "@/lib/features/notify/outbox";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { keepBackups } from "./backups";
import { keepEmbedding } from "./embedding-work";
import { keepRecord } from "./keep-record";
import { type Repeating, repeat } from "./repeat";
import { keepTimestamping } from "./timestamp-work";
import { type LeaseOptions, whileLeased } from "./while-leased";

const SYNC_PAUSE_MS = 3000;
const OUTBOX_PAUSE_MS = 1000;

export interface BackgroundOptions extends Omit<LeaseOptions, "name"> {
  syncPauseMs?: number;
}

/** All that a server does unasked. Every server makes the first pass, so that none answers before it has recovered. */
export async function startBackgroundWork(
  runtime: Runtime,
  { syncPauseMs = SYNC_PAUSE_MS, ...lease }: BackgroundOptions,
): Promise<Repeating> {
  const { gate, db } = runtime.desk;
  const { backups, embedding } = runtime.config;
  const report = (error: unknown): void => runtime.log.error({ err: error }, "A background pass failed");
  async function watchAccounts(): Promise<void> {
    await syncAll(gate);
    await notePass(db, gate.now());
  }

  await watchAccounts().catch(report);
  const work = [
    await whileLeased(runtime, { ...lease, name: "background" }, () => [
      repeat(watchAccounts, syncPauseMs, report),
      repeat(() => runOutbox(gate), OUTBOX_PAUSE_MS, report),
      keepRecord(runtime),
      keepTimestamping(gate, report),
    ]),
  ];
  // A lease of its own, so that a server without this model never holds it.
  if (embedding) {
    const name = `embedding ${embedding.model}`;
    work.push(await whileLeased(runtime, { ...lease, name }, () => [keepEmbedding(runtime, report)]));
  }
  if (backups) work.push(await whileLeased(runtime, { ...lease, name: "backups" }, () => [keepBackups(runtime, backups)]));
  return {
    async stop() {
      await Promise.all(work.map((each) => each.stop()));
    },
  };
}
