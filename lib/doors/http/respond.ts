import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { Logger } from "pino";
import { z } from "zod";
import { MIB } from "@/lib/core/bytes";
import { ERROR_STATUS, refusal, statusOf } from "@/lib/core/errors";
import { failureFor } from "@/lib/doors/common/failure";
import { MAX_BODY_BYTES } from "@/lib/doors/common/limits";
import type { Streamed } from "@/lib/doors/operations/operation";
import { Pace } from "./pace";
import { cutOff } from "./watch-reply";

const DRAIN_MS = 30_000;
const MAX_DRAINING = 256;
/** Reading a body takes the gate's thread even if it is thrown away. This pace is of all refused bodies together. */
const DRAIN_PACE = new Pace({ perSecond: 4 * MIB, burst: 16 * MIB });
/** A caller that ignores Retry-After would fill the thread with its refusals, so those of status 429 keep a pace too. */
const REFUSAL_PACES = {
  short: new Pace({ perSecond: 100, burst: 100, maxWaitMs: 1000 }),
  long: new Pace({ perSecond: 20, burst: 10, maxWaitMs: 5000 }),
};
const COMMON_HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

let draining = 0;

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
  request.on("data", ({ length }: Buffer) => {
    const waitMs = DRAIN_PACE.take(length);
    if (waitMs === 0) return;
    request.pause();
    setTimeout(() => request.resume(), waitMs).unref();
  });
  request.once("end", () => response.end()).resume();
}

const hasLongBody = ({ headers }: IncomingMessage): boolean =>
  headers["transfer-encoding"] !== undefined || Number(headers["content-length"]) > MAX_BODY_BYTES;

export function sendJson(response: ServerResponse, status: number, value: unknown, headers?: OutgoingHttpHeaders): void {
  const { req: request } = response;
  const json = JSON.stringify(value);
  const isEarly = !request.complete && !request.destroyed;
  // The caller's next request, which may be an exit, must not wait on this connection behind megabytes of refused body.
  const isLong = isEarly && hasLongBody(request);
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

/** Answers with what `failureFor` tells a caller of the error. */
export function sendError(response: ServerResponse, error: unknown, log: Logger): void {
  const failure = failureFor(error, log, { method: response.req.method });
  const status = statusOf(failure);
  const headers: OutgoingHttpHeaders = {};
  if (status === 401) headers["www-authenticate"] = "Bearer";
  if (status === 429 || status === 503)
    headers["retry-after"] = String((error as { retryAfterSeconds?: number }).retryAfterSeconds ?? 1);
  const send = (): void => sendJson(response, status, { error: failure }, headers);
  if (status === 429)
    setTimeout(send, REFUSAL_PACES[hasLongBody(response.req) && !response.req.complete ? "long" : "short"].take(1));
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
