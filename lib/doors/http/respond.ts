import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { Logger } from "pino";
import { z } from "zod";
import { ERROR_STATUS, statusOf } from "@/lib/core/errors";
import { failureFor } from "@/lib/doors/common/failure";
import type { Streamed } from "@/lib/doors/operations/operation";

const DRAIN_MS = 10_000;
/** A reader of a stream that takes nothing for this long is dropped. */
const STALL_MS = 60_000;
const COMMON_HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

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
  const deadline = setTimeout(() => request.destroy(), DRAIN_MS).unref();
  response.once("close", () => clearTimeout(deadline));
  request.once("end", () => response.end()).resume();
}

export function sendJson(response: ServerResponse, status: number, value: unknown, headers?: OutgoingHttpHeaders): void {
  const { req: request } = response;
  const json = JSON.stringify(value);
  response.writeHead(status, {
    "content-type": "application/json; charset=utf-8",
    "content-length": Buffer.byteLength(json),
    ...COMMON_HEADERS,
    ...headers,
  });
  if (request.complete || request.destroyed) {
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
  sendJson(response, status, { error: failure }, headers);
}

/** If a chunk fails, the connection is cut, so that a part is never taken for the whole. */
export async function sendStream(response: ServerResponse, { contentType, chunks }: Streamed): Promise<void> {
  response.writeHead(200, { "content-type": `${contentType}; charset=utf-8`, ...COMMON_HEADERS });
  if (response.req.method === "HEAD") return void response.end();
  response.setTimeout(STALL_MS, () => response.destroy());
  await pipeline(chunks, response);
}
