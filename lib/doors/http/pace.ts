import { SECOND_MS } from "@/lib/core/time";

/** A token bucket that makes work wait, where a rate limit would refuse it. It reads the monotonic clock. */
export class Pace {
  /** When all that was taken would be done, at the steady rate. */
  private doneAtMs = Number.NEGATIVE_INFINITY;

  constructor(private readonly limits: { perSecond: number; burst: number; maxWaitMs?: number }) {}

  /** Gives the milliseconds to wait before this much may go ahead. */
  take(amount: number): number {
    const { perSecond, burst, maxWaitMs = Number.POSITIVE_INFINITY } = this.limits;
    const nowMs = performance.now();
    const burstEndsMs = nowMs + (burst / perSecond) * SECOND_MS;
    this.doneAtMs = Math.min(Math.max(this.doneAtMs, nowMs) + (amount / perSecond) * SECOND_MS, burstEndsMs + maxWaitMs);
    return Math.max(0, this.doneAtMs - burstEndsMs);
  }
}
