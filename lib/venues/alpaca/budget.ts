import { type Clock, SECOND_MS } from "@/lib/core/time";

const WINDOW_MS = 60 * SECOND_MS;
const REQUESTS_PER_WINDOW = 200;
/** How long after a step of an exit reads may use the reserve, since the next step waits on what they show. */
const EXIT_MS = 30 * SECOND_MS;

/** The requests that each kind of work must leave unspent. An exit itself is never held back. */
const RESERVE = { poll: 100, ordinary: 70, readForExit: 15 } as const;

/** One key's allowance at Alpaca's trading API. */
export interface Budget {
  spend(): void;
  /** Takes in Alpaca's own count, which includes other programs that use the key. */
  hear(headers: Headers): void;
  noteExit(): void;
  isExiting(): boolean;
  hasRoomFor(work: "poll" | "read" | "entry"): boolean;
}

export function createBudget(clock: Clock): Budget {
  let spentAt: number[] = [];
  let told = { remaining: 0, untilMs: 0 };
  let exitUntilMs = 0;

  function remaining(): number {
    const nowMs = clock.nowMs();
    spentAt = spentAt.filter((atMs) => atMs > nowMs - WINDOW_MS);
    return nowMs < told.untilMs ? told.remaining : REQUESTS_PER_WINDOW - spentAt.length;
  }

  const isExiting = (): boolean => clock.nowMs() < exitUntilMs;

  return {
    spend() {
      spentAt.push(clock.nowMs());
      told.remaining--;
    },
    hear(headers) {
      const left = Number.parseInt(headers.get("x-ratelimit-remaining") ?? "", 10);
      const resetMs = Number.parseInt(headers.get("x-ratelimit-reset") ?? "", 10) * SECOND_MS;
      if (Number.isNaN(left + resetMs)) return;
      told = { remaining: left, untilMs: Math.min(resetMs, clock.nowMs() + WINDOW_MS) };
    },
    noteExit() {
      exitUntilMs = clock.nowMs() + EXIT_MS;
    },
    isExiting,
    hasRoomFor(work) {
      if (work !== "entry" && isExiting()) return remaining() > RESERVE.readForExit;
      return remaining() > (work === "poll" ? RESERVE.poll : RESERVE.ordinary);
    },
  };
}
