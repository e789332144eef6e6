import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { Logger } from "pino";
import { z } from "zod";
import { KIB } from "@/lib/core/bytes";
import { ERROR_STATUS, refusal, statusOf } from "@/lib/core/errors";
import { failureFor } from "@/lib/doors/common/failure";
import { MAX_BODY_BYTES } from "@/lib/doors/common/limits";
import type { Streamed } from "@/lib/doors/operations/operation";
import { cutOff } from "./watch-reply";

const DRAIN_MS = 30_000;
/** Refused bodies together are thrown away at about this many bytes a millisecond, since reading them takes the gate's thread. */
const DRAINED_BYTES_PER_MS = 64 * KIB;
const MAX_DRAINING = 256;
/** A caller that ignores Retry-After would fill the thread with its refusals, so those of status 429 go out this far apart. */
const REFUSAL_GAP_MS = 10;
const MAX_REFUSAL_DELAY_MS = 1000;
const COMMON_HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

// These are of the process, as is the thread that they protect.
let draining = 0;
let nextRefusalMs = 0;

export const errorSchema = z.object({
  error: z.object({
    code: z.enum([...Object.keys(ERROR_STATUS), "internal_error"]),
    message: z.string().describe("Names the field, the line and column, or the limit."),
  }),
});

/**
 * Closing a socket that has unread data resets it, and many clients read nothing until they have sent everything.
 * So an early answer goes out whole, and the exchange ends once the rest of the request has been thrown away.
 */
function endAfterDraining(request: IncomingMessage, response: ServerResponse): void {
  draining += 1;
  const deadline = setTimeout(() => request.destroy(), DRAIN_MS).unref();
  response.once("close", () => {
    draining -= 1;
    clearTimeout(deadline);
  });
  let unpausedBytes = 0;
  request.on("data", ({ length }: Buffer) => {
    unpausedBytes += length;
    if (unpausedBytes < DRAINED_BYTES_PER_MS) return;
    unpausedBytes -= DRAINED_BYTES_PER_MS;
    request.pause();
    setTimeout(() => request.resume(), draining);
  });
  request.once("end", () => response.end()).resume();
}

export function sendJson(response: ServerResponse, status: number, value: unknown, headers?: OutgoingHttpHeaders): void {
  const { req: request } = response;
  const json = JSON.stringify(value);
  const isEarly = !request.complete && !request.destroyed;
  const { "content-length": declared = 0, "transfer-encoding": chunked } = request.headers;
  // The caller's next request, which may be an exit, must not wait on this connection behind megabytes of refused body.
  const isLong = isEarly && (chunked !== undefined || Number(declared) > MAX_BODY_BYTES);
  response.writeHead(status, {
    ...(isLong && { connection: "close" }),
    "content-type": "application/json; charset=utf-8",
    "content-length": Buffer.byteLength(json),
    ...COMMON_HEADERS,
    ...headers,
  });
  if (!isEarly || (isLong && draining >= MAX_DRAINING)) {
    response.end(json);
  } else {
    response.write(json);
    endAfterDraining(request, response);
  }
}

function takeRefusalDelayMs(): number {
  const nowMs = performance.now();
  const delayMs = Math.min(Math.max(0, nextRefusalMs - nowMs), MAX_REFUSAL_DELAY_MS);
  nextRefusalMs = nowMs + delayMs + REFUSAL_GAP_MS;
  return delayMs;
}

/** Answers with what `failureFor` tells a caller of the error. */
export function sendError(response: ServerResponse, error: unknown, log: Logger): void {
  const failure = failureFor(error, log, { method: response.req.method });
  const status = statusOf(failure);
  const headers: OutgoingHttpHeaders = {};
  if (status === 401) headers["www-authenticate"] = "Bearer";
  if (status === 429 || status === 503)
    headers["retry-after"] = String((error as { retryAfterSeconds?: number }).retryAfterSeconds ?? 1);
  const send = (): void => sendJson(response, status, { error: failure }, headers);
  if (status === 429) setTimeout(send, takeRefusalDelayMs());
  else send();
}

/** If a chunk fails or the key is revoked, the connection is cut, so that a part is never taken for the whole. */
export async function sendStream(
  response: ServerResponse,
  { contentType, chunks }: Streamed,
  isRevoked: () => Promise<boolean>,
): Promise<void> {
  response.writeHead(200, { "content-type": `${contentType}; charset=utf-8`, ...COMMON_HEADERS });
  if (response.req.method === "HEAD") return void response.end();
  async function* whileAllowed(): AsyncGenerator<string> {
    try {
      for await (const chunk of chunks) {
        if (await isRevoked()) throw refusal("unauthorized", "The key was revoked.");
        yield chunk;
      }
    } catch (error) {
      cutOff(response);
      throw error;
    }
  }
  await pipeline(whileAllowed(), response);
}
