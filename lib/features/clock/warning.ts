import type { Database } from "@/db/database";
import { readHead } from "@/db/log";
import { doubtedOffsetMs, latestJump } from "@/db/log-clock";
import { adviceOnJump, JUMP_MS, titleOfJump } from "@/lib/core/clock-jump";
import { type IsoTime, msOf } from "@/lib/core/time";

export interface ClockWarning {
  /** The jump that waits for an operator to confirm the clock. Null if only the log's date is amiss. */
  jumpSeq: number | null;
  now: IsoTime;
  title: string;
  advice: string;
}

/** A jump that nobody has confirmed, or else a log that is dated in the future. */
export async function readClockWarning(db: Database, now: IsoTime): Promise<ClockWarning | null> {
  const [{ at }, last] = [await readHead(db), await latestJump(db)];
  const open = last?.confirmedBy === null ? last : undefined;
  if (!open && !(msOf(at) - msOf(now) > JUMP_MS)) return null;
  const jump = { byMs: open?.byMs ?? null, offsetMs: doubtedOffsetMs(open, msOf(now)), time: now };
  return { jumpSeq: open?.seq ?? null, now, title: titleOfJump(jump), advice: adviceOnJump(jump, at) };
}
