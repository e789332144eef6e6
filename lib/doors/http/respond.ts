import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { z } from "zod";
import { ERROR_STATUS, type Refusal } from "@/lib/core/errors";

const DRAIN_MS = 10_000;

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
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    ...headers,
  });
  if (request.complete || request.destroyed) {
    response.end(json);
  } else {
    response.write(json);
    endAfterDraining(request, response);
  }
}

export function sendRefusal(
  response: ServerResponse,
  { code, message, retryAfterSeconds }: Refusal & { retryAfterSeconds?: number },
): void {
  const status = ERROR_STATUS[code];
  const headers: OutgoingHttpHeaders = {};
  if (status === 401) headers["www-authenticate"] = "Bearer";
  if (status === 429 || status === 503) headers["retry-after"] = String(retryAfterSeconds ?? 1);
  sendJson(response, status, { error: { code, message } }, headers);
}
