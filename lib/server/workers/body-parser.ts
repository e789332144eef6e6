import { refusal } from "@/lib/core/errors";
import type { LargeBodyParser } from "@/lib/doors/http/large-body";
import { createWorkerClient } from "./worker-client";

/** Several times what the largest body needs. Without a limit, V8 lets the garbage of many pile up. */
const HEAP_LIMITS = { maxOldGenerationSizeMb: 160, maxYoungGenerationSizeMb: 16 };

/** Parses, hashes and compresses large bodies on a thread of their own. */
export function createBodyParser(): { parse: LargeBodyParser; close(): Promise<void> } {
  const worker = createWorkerClient("body-worker", { resourceLimits: HEAP_LIMITS }, (cause) =>
    refusal("state_unavailable", "body: the server could not read it. Nothing was stored; try again.", cause),
  );
  // A buffer this large is never a slice of Node's shared pool, so it can be handed over.
  return { parse: (bytes) => worker.ask({ bytes }, [bytes.buffer as ArrayBuffer]), close: worker.close };
}
