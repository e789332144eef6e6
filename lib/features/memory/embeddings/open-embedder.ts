import { createHash } from "node:crypto";
import type { Embedder, EmbeddingEndpoint } from "@/lib/core/memory/embedder";
import type { Clock } from "@/lib/core/time";
import { callEndpoint } from "./call-endpoint";

const QUERY_TIMEOUT_MS = 2000;
/** How long an endpoint that failed is left alone. */
export const REST_MS = 30_000;

export interface EmbedderOptions {
  clock: Clock;
  /** Told why a query could not be embedded. The agent is told only that it could not. */
  onFailure(cause: string): void;
  queryTimeoutMs?: number;
}

/** Makes no call until it is asked something. */
export function openEmbedder(endpoint: EmbeddingEndpoint, options: EmbedderOptions): Embedder {
  const { clock, onFailure, queryTimeoutMs = QUERY_TIMEOUT_MS } = options;
  let dimensions: number | null = null;
  let restUntilMs = 0;

  const embed: Embedder["embed"] = async (texts, timeoutMs, stop) => {
    const answer = await callEndpoint(endpoint, texts, timeoutMs, stop);
    if (answer.ok) dimensions = answer.vectors[0]?.length ?? dimensions;
    return answer;
  };

  return {
    space: createHash("sha256").update(`${endpoint.url} ${endpoint.model}`).digest("hex").slice(0, 16),
    dimensions: () => dimensions,
    embed,
    async embedQuery(text) {
      if (clock.nowMs() < restUntilMs) return null;
      const answer = await embed([text], queryTimeoutMs);
      if (answer.ok) return answer.vectors[0] ?? null;
      // One agent's unacceptable query must not switch the endpoint off for the others.
      if (!answer.refused) restUntilMs = clock.nowMs() + REST_MS;
      onFailure(answer.cause);
      return null;
    },
  };
}
