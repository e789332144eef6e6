import { DAY_MS, type IsoTime, msOf, SECOND_MS } from "./time";
import { formatDuration } from "./wording";

/** A smaller step is taken for an ordinary correction. */
export const JUMP_MS = 60 * SECOND_MS;
/** How long the log keeps to the time from before a jump forward, unless an operator confirms the new time. */
export const DOUBT_MS = DAY_MS;

export interface ClockJump {
  /** Negative for a jump back. Null if no server saw it, and only dates in the future show it. */
  byMs: number | null;
  /** How far the clock is ahead of the time from before, counting the earlier jumps that are still in doubt. */
  offsetMs: number;
}

/** `time` is the clock's after the jump. */
type DatedJump = ClockJump & { time: IsoTime };

export function titleOfJump({ byMs }: ClockJump): string {
  if (byMs === null) return "The clock was found behind a time in the log";
  // To the second, or half a millisecond would turn 30 days into 29 and 23 hours.
  const length = formatDuration(Math.round(Math.abs(byMs) / SECOND_MS) * SECOND_MS);
  return `The server's clock jumped ${byMs > 0 ? "forward" : "back"} by ${length}`;
}

/** What a jump means for the record, and what to do. `logAt` is the date of the log's last event. */
export function adviceOnJump({ time, offsetMs }: DatedJump, logAt: IsoTime): string {
  const check = "Check the server's clock: correct it if it is wrong, and confirm it on the Overview once it is right.";
  if (msOf(logAt) - msOf(time) > JUMP_MS) {
    return `The log's dates cannot go back, so new events are dated ${logAt} until then. Decisions are listed under the clock's time, and the log is still signed each day. ${check}`;
  }
  if (offsetMs > JUMP_MS) {
    return `Limits and decisions follow the new time. The log's dates cannot go back, so they keep to the old time for a day, or until you confirm the new one. ${check}`;
  }
  return `The log's dates agree with the clock. Decisions that were made while it was wrong keep the time that it gave them. ${check}`;
}
