import { setTimeout as sleep } from "node:timers/promises";

export interface Repeating {
  /** Resolves once the pass under way, if there is one, has ended. */
  stop(): Promise<void>;
}

/**
 * Pauses before each pass, so that passes never overlap. One that fails is reported, and the next still runs.
 * Stopping aborts `stopping`, which a slow pass can watch.
 */
export function repeat(
  pass: () => Promise<unknown>,
  pauseMs: number,
  onError: (error: unknown) => void,
  stopping = new AbortController(),
): Repeating {
  const pause = (): Promise<boolean> => sleep(pauseMs, true, { signal: stopping.signal }).catch(() => false);
  const running = (async () => {
    while (await pause()) await pass().catch(onError);
  })();
  return {
    stop() {
      stopping.abort();
      return running;
    },
  };
}
