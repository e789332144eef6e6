import type { Decision } from "./api.generated.js";
import { CountersignError, isTemporary } from "./error.js";
import { pause } from "./pause.js";
import { wholeNumber } from "./settings.js";

export interface WaitOptions {
  /** By default, the hold's whole life and a minute. */
  timeoutMs?: number;
  /** 1,000 by default. */
  everyMs?: number;
  signal?: AbortSignal;
}

const EXPIRY_MARGIN_MS = 60_000;

export async function waitForApproval(
  decision: Decision,
  read: () => Promise<Decision>,
  options: WaitOptions,
): Promise<Decision> {
  if (decision.hold?.status !== "waiting") return decision;
  const everyMs = wholeNumber("everyMs", options.everyMs ?? 1000, 1);
  // Both times are the server's, so the two clocks need not agree.
  const lifeMs = Date.parse(decision.hold.expiresAt) - Date.parse(decision.at);
  const waitMs = options.timeoutMs === undefined ? lifeMs + EXPIRY_MARGIN_MS : wholeNumber("timeoutMs", options.timeoutMs, 0);
  const deadline = performance.now() + waitMs;

  for (;;) {
    const isLast = performance.now() >= deadline;
    try {
      const current = await read();
      if (isLast || current.hold?.status !== "waiting") return current;
    } catch (error) {
      // A hold outlives a restart of the server, and so does the wait.
      if (isLast || !(error instanceof CountersignError && isTemporary(error))) throw error;
    }
    await pause(Math.max(0, Math.min(everyMs, deadline - performance.now())), options.signal);
  }
}
