export type Vector = readonly number[];

export const MAX_TEXT_CHARACTERS = 2000;
export const MAX_DIMENSIONS = 4096;

export interface EmbeddingEndpoint {
  /** Of an OpenAI-compatible API, without `/embeddings`. */
  url: string;
  model: string;
  apiKey?: string | undefined;
}

/** `refused`: the endpoint works, and objects to this request. */
export type Embedded = { ok: true; vectors: Vector[] } | { ok: false; refused: boolean; cause: string };

export interface Embedder {
  /** Names the endpoint and the model. */
  readonly space: string;
  /** The length of the last vector that the endpoint gave; null before the first. */
  dimensions(): number | null;
  /** One call, with no retry. It never rejects. */
  embed(texts: readonly string[], timeoutMs: number, stop?: AbortSignal): Promise<Embedded>;
  /** For a caller who is waiting: null, and soon, if the endpoint is failing. */
  embedQuery(text: string): Promise<Vector | null>;
}

/** Cut between characters, never inside one. */
export const clipped = (text: string): string =>
  [...text.slice(0, 2 * MAX_TEXT_CHARACTERS)].slice(0, MAX_TEXT_CHARACTERS).join("");
