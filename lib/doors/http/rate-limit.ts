import { LRUCache } from "lru-cache";
import { type Clock, SECOND_MS } from "@/lib/core/time";

const MAX_CALLERS_TRACKED = 10_000;

/** Spends one request. Gives 0 if it may go on, else the whole seconds to wait. */
export type RateLimit = (caller: string) => number;

/** A token bucket per caller. */
export function createRateLimit(clock: Clock, { perSecond, burst }: { perSecond: number; burst: number }): RateLimit {
  const buckets = new LRUCache<string, { tokens: number; atMs: number }>({ max: MAX_CALLERS_TRACKED });
  return (caller) => {
    const nowMs = clock.nowMs();
    const last = buckets.get(caller) ?? { tokens: burst, atMs: nowMs };
    // A clock that is set back earns nothing, and takes nothing away.
    const tokens = Math.min(burst, last.tokens + (Math.max(0, nowMs - last.atMs) / SECOND_MS) * perSecond);
    const allowed = tokens >= 1;
    buckets.set(caller, { tokens: allowed ? tokens - 1 : tokens, atMs: nowMs });
    return allowed ? 0 : Math.ceil((1 - tokens) / perSecond);
  };
}
