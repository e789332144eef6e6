import { messageOf } from "@/lib/core/errors";
import type { VenueAnswer } from "@/lib/core/venue-read";

export const READ_DEADLINE_MS = 5000;
export const SEND_DEADLINE_MS = 10_000;
/** Longer than a send may take, so that a claim runs out only when its sender has died. */
export const CLAIM_SECONDS = 15;

export async function withDeadline<Result>(deadlineMs: number, call: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const expired = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      const error = new Error(`The venue did not answer within ${deadlineMs / 1000} seconds.`);
      reject(error);
      controller.abort(error);
    }, deadlineMs);
  });
  try {
    return await Promise.race([call(controller.signal), expired]);
  } finally {
    clearTimeout(timer);
  }
}

/** A call that fails in any way may still have reached the venue. */
export function askVenue(call: (signal: AbortSignal) => Promise<VenueAnswer>): Promise<VenueAnswer> {
  return withDeadline(SEND_DEADLINE_MS, call).catch((error: unknown) => ({
    outcome: "unknown",
    reason: messageOf(error).slice(0, 500),
  }));
}
