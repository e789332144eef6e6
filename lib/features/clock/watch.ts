import { uptime } from "node:os";
import { JUMP_MS } from "@/lib/core/clock-jump";
import { type Clock, SECOND_MS } from "@/lib/core/time";

/** Two counts of milliseconds that nobody can set. The first stops while some machines sleep, and the second does not. */
export interface SteadyClocks {
  runningMs(): number;
  sinceBootMs(): number;
}

const SYSTEM: SteadyClocks = { runningMs: () => performance.now(), sinceBootMs: () => uptime() * SECOND_MS };

export interface ClockWatch {
  /** Looks at the clock, and gives the sum of the jumps that are not recorded yet. */
  unrecordedMs(): number;
  markRecorded(ms: number): void;
}

export function watchClock(clock: Clock, steady: SteadyClocks = SYSTEM): ClockWatch {
  const read = () => ({ wallMs: clock.nowMs(), runningMs: steady.runningMs(), sinceBootMs: steady.sinceBootMs() });
  let last = read();
  let unrecordedMs = 0;
  return {
    unrecordedMs() {
      const now = read();
      const wallMs = now.wallMs - last.wallMs;
      const byRunningMs = wallMs - (now.runningMs - last.runningMs);
      const byBootMs = wallMs - (now.sinceBootMs - last.sinceBootMs);
      // A sleep moves the wall clock against one of them, and a jump against both.
      if (Math.abs(byRunningMs) > JUMP_MS && Math.abs(byBootMs) > JUMP_MS) unrecordedMs += Math.round(byBootMs);
      last = now;
      return unrecordedMs;
    },
    markRecorded(ms) {
      unrecordedMs -= ms;
    },
  };
}
