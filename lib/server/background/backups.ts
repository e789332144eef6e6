import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "@/lib/core/errors";
import { iso, isRecent } from "@/lib/core/time";
import type { BackupSchedule } from "@/lib/doors/runtime/config";
import type { Runtime } from "@/lib/doors/runtime/runtime";
import { BACKUP_JOBS } from "@/lib/features/backups/jobs";
import { runJob } from "@/lib/features/jobs/run-job";
import { type Repeating, repeat } from "./repeat";

const HOUR_MS = 3_600_000;
const PAUSE_MS = 10_000;
const PAUSE_AFTER_FAILURE_MS = 300_000;
const SCHEDULED = /^countersign-\d{4}-\d\d-\d\dT\d\dZ\.db$/;
const UNFINISHED = /^countersign-\d{4}-\d\d-\d\dT\d\dZ\.db\.\w+\.partial(-journal)?$/;

type Context = Pick<Runtime, "config" | "clock" | "log">;

/** Named for the start of its period, so the folder itself says whether one is due, across restarts. */
function nameAt(nowMs: number, everyHours: number): string {
  return `countersign-${iso(nowMs - (nowMs % (everyHours * HOUR_MS))).slice(0, 13)}Z.db`;
}

/** Old backups go only once the new one is whole, and only those that the schedule named. */
export async function backUpIfDue(context: Context, schedule: BackupSchedule, signal?: AbortSignal): Promise<void> {
  const { config, clock, log } = context;
  const { folder, everyHours, keep } = schedule;
  const remove = (names: string[]): Promise<unknown> => Promise.all(names.map((name) => rm(join(folder, name), { force: true })));
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const names = await readdir(folder);
  const due = nameAt(clock.nowMs(), everyHours);
  if (names.includes(due)) return;

  await remove(names.filter((name) => UNFINISHED.test(name)));
  const input = { location: config.databaseLocation, file: join(folder, due) };
  const backup = await runJob(BACKUP_JOBS, "backUp", input, { limitMs: HOUR_MS, command: "countersign backup", signal });
  log.info(backup, "Backed up the database");
  const scheduled = names.filter((name) => SCHEDULED.test(name)).sort();
  // Those that a wrong clock named for the future go first, or they would crowd out every later backup.
  const oldestFirst = [...scheduled.filter((name) => name > due), ...scheduled.filter((name) => name < due)];
  await remove(oldestFirst.reverse().slice(keep - 1));
}

/** The copy is made in a process of its own, because the driver would block the gate for as long as it takes. */
export function keepBackups(context: Context, schedule: BackupSchedule): Repeating {
  const stopping = new AbortController();
  let failedAtMs = Number.NEGATIVE_INFINITY;
  async function pass(): Promise<void> {
    if (!isRecent(failedAtMs, context.clock.nowMs(), PAUSE_AFTER_FAILURE_MS))
      await backUpIfDue(context, schedule, stopping.signal);
  }
  function onError(error: unknown): void {
    failedAtMs = context.clock.nowMs();
    if (!stopping.signal.aborted) context.log.error(`The scheduled backup failed. ${messageOf(error)}`);
  }
  return repeat(pass, PAUSE_MS, onError, stopping);
}
