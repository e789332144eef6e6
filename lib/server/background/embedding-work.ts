import type { Runtime } from "@/lib/doors/runtime/runtime";
import { embeddingPass } from "@/lib/features/memory/embeddings/backlog";
import { type Repeating, repeat } from "./repeat";

const PAUSE_MS = 1000;

/** A loop of its own, so that a silent endpoint delays neither other background work nor a shutdown. */
export function keepEmbedding({ desk, clock, log }: Runtime, onError: (error: unknown) => void): Repeating {
  const { embedder } = desk.gate;
  if (!embedder) return { stop: async () => {} };
  const stopping = new AbortController();
  const pass = embeddingPass(desk.db, embedder, { clock, onFailure: (cause) => log.warn(cause), stop: stopping.signal });
  const passes = repeat(pass, PAUSE_MS, onError);
  return {
    stop() {
      stopping.abort();
      return passes.stop();
    },
  };
}
