import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Database } from "@/db/database";
import type { Embedder } from "@/lib/core/memory/embedder";
import { type Clock, isRecent } from "@/lib/core/time";
import { BACKOFF_MS } from "./open-embedder";
import { saveVectors, scanForUnembedded, type TradeText } from "./vectors";

const TEXTS_PER_CALL = 32;
const TIMEOUT_MS = 60_000;
const HARMLESS_TEXT = "A trade.";

interface BacklogOptions {
  clock: Clock;
  onFailure(cause: string): void;
  stop?: AbortSignal;
}

/** A pass that gives a vector to every trade that lacks one. What a failure leaves undone, a later pass does. */
export function embeddingPass(db: Database, embedder: Embedder, { clock, onFailure, stop }: BacklogOptions): () => Promise<void> {
  let scanned = { key: 0, dimensions: embedder.dimensions() };
  let failedAtMs = Number.NEGATIVE_INFINITY;

  /** False if the endpoint is at fault. A text that is at fault is left out, so that it holds up no other. */
  async function embed(texts: readonly TradeText[]): Promise<boolean> {
    const answer = await embedder.embed(
      texts.map(({ text }) => text),
      TIMEOUT_MS,
      stop,
    );
    if (answer.ok) {
      await saveVectors(db, embedder.space, texts, answer.vectors);
      return true;
    }
    if (stop?.aborted) return false;
    if (answer.refused && texts.length > 1) {
      const half = Math.ceil(texts.length / 2);
      return (await embed(texts.slice(0, half))) && embed(texts.slice(half));
    }
    onFailure(answer.cause);
    // A wrong model name is refused in the same way as a text that is too long.
    return answer.refused && (await embedder.embed([HARMLESS_TEXT], TIMEOUT_MS, stop)).ok;
  }

  return async () => {
    // Another length means another model behind the same name, and the stored vectors no longer compare.
    const dimensions = embedder.dimensions();
    while (!stop?.aborted && !isRecent(failedAtMs, clock.nowMs(), BACKOFF_MS)) {
      const page = await scanForUnembedded(db, embedder.space, dimensions, dimensions === scanned.dimensions ? scanned.key : 0);
      if (!page) return;
      for (let from = 0; from < page.texts.length; from += TEXTS_PER_CALL) {
        if (await embed(page.texts.slice(from, from + TEXTS_PER_CALL))) continue;
        failedAtMs = clock.nowMs();
        return;
      }
      scanned = { key: page.lastKey, dimensions };
      await yieldToOthers();
    }
  };
}
