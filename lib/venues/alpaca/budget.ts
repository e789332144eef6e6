import { type Clock, isRecent, SECOND_MS } from "@/lib/core/time";
import type { ForwardedPurpose } from "../common/venue";

const WINDOW_MS = 60 * SECOND_MS;
const REQUESTS_PER_WINDOW = 200;
/** How long after a step of an exit reads may use the reserve, since the next step waits on what they show. */
const EXIT_MS = 30 * SECOND_MS;
const POLL_PAUSE_MS = 5 * SECOND_MS;
/** The requests from the cancel of an exit's legs to its fill. Exits that go together share their reads. */
const EXIT_COST = { sharedReads: 12, each: 6 };

/** The requests that each kind of work must leave unspent. An exit itself is never held back. */
const RESERVE = { poll: 100, ordinary: 70, forwardedForExit: 60, readForExit: 15 } as const;
/** An agent's readings get at most this many requests in a window, or they would starve the polls that watch the loss limits. */
const FORWARDED_READINGS_PER_WINDOW = 60;

/** The wait until fewer than `limit` of these requests, oldest first, are inside the window. */
function msUntilUnder(limit: number, timesMs: number[], nowMs: number): number {
  const blockingMs = timesMs.at(-limit);
  return blockingMs === undefined ? 0 : blockingMs + WINDOW_MS - nowMs;
}

/** One key's allowance at Alpaca's trading API. */
export interface Budget {
  spend(): void;
  /** Takes in Alpaca's own count, which includes other programs that use the key. */
  hear(headers: Headers): void;
  noteExit(): void;
  /** The least time between two background reads. It grows as the reserve is spent, or an exit that waits would leave none. */
  pollPauseMs(): number;
  roomForExits(): number;
  hasRoomFor(work: "poll" | "read" | "entry"): boolean;
  /** See `Venue.admitForwarded`. Unlike our own reads, a forwarded reading gets none of the reserve while an exit is under way. */
  admitForwarded(purpose: ForwardedPurpose): number;
}

export function createBudget(clock: Clock): Budget {
  let spentAt: number[] = [];
  let readingsAt: number[] = [];
  let told = { remaining: 0, untilMs: 0 };
  let lastExitMs = Number.NEGATIVE_INFINITY;

  function remaining(): number {
    const nowMs = clock.nowMs();
    spentAt = spentAt.filter((atMs) => isRecent(atMs, nowMs, WINDOW_MS));
    if (told.untilMs > nowMs + 2 * WINDOW_MS) told.untilMs = 0;
    return nowMs < told.untilMs ? told.remaining : REQUESTS_PER_WINDOW - spentAt.length;
  }

  const isExiting = (): boolean => isRecent(lastExitMs, clock.nowMs(), EXIT_MS);

  function spend(): void {
    spentAt.push(clock.nowMs());
    told.remaining--;
  }

  function msUntilAbove(reserve: number, nowMs: number): number {
    if (remaining() > reserve) return 0;
    return Math.max(1, told.untilMs - nowMs, msUntilUnder(REQUESTS_PER_WINDOW - reserve, spentAt, nowMs));
  }

  return {
    spend,
    admitForwarded(purpose) {
      const nowMs = clock.nowMs();
      readingsAt = readingsAt.filter((atMs) => isRecent(atMs, nowMs, WINDOW_MS));
      const waitMs =
        purpose === "exit"
          ? msUntilAbove(RESERVE.forwardedForExit, nowMs)
          : Math.max(msUntilAbove(RESERVE.ordinary, nowMs), msUntilUnder(FORWARDED_READINGS_PER_WINDOW, readingsAt, nowMs));
      if (waitMs > 0) return waitMs;
      if (purpose === "reading") readingsAt.push(nowMs);
      spend();
      return 0;
    },
    hear(headers) {
      const left = Number.parseInt(headers.get("x-ratelimit-remaining") ?? "", 10);
      const resetMs = Number.parseInt(headers.get("x-ratelimit-reset") ?? "", 10) * SECOND_MS;
      if (Number.isNaN(left + resetMs)) return;
      told = { remaining: left, untilMs: Math.min(resetMs, clock.nowMs() + WINDOW_MS) };
    },
    noteExit() {
      lastExitMs = clock.nowMs();
    },
    pollPauseMs() {
      if (remaining() <= RESERVE.ordinary) return 2 * POLL_PAUSE_MS;
      return isExiting() && remaining() > RESERVE.poll ? 0 : POLL_PAUSE_MS;
    },
    roomForExits: () => Math.max(0, Math.floor((remaining() - RESERVE.readForExit - EXIT_COST.sharedReads) / EXIT_COST.each)),
    hasRoomFor(work) {
      if (work !== "entry" && isExiting()) return remaining() > RESERVE.readForExit;
      return remaining() > (work === "poll" ? RESERVE.poll : RESERVE.ordinary);
    },
  };
}
