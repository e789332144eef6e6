import {
  INVALID_REQUEST,
  isJSONRPCNotification,
  isJSONRPCRequest,
  isJSONRPCResponse,
  isJSONRPCResultResponse,
  type JSONRPCMessage,
  type JSONRPCRequest,
  PARSE_ERROR,
  type RequestId,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import { ERROR_STATUS, type ErrorCode, isRefusal, messageOf, refusal } from "@/lib/core/errors";
import { describeBytes, MAX_PROPOSAL_BYTES } from "@/lib/doors/common/limits";
import { parseJsonBody } from "@/lib/doors/http/request";

const SERVER_ERROR = -32_000;
const MAX_IN_FLIGHT = 256;

const refusedSchema = z.object({
  error: z.object({ code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]), message: z.string() }),
});

interface Exchange {
  url: URL;
  headers: Record<string, string>;
  signal: AbortSignal;
  /** Given what the server sends before its answer, such as progress. */
  onNotice(message: JSONRPCMessage): void;
}

/** Keeps the server's own code and words for a request that it turned away. */
async function fetchOrRefuse(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.ok) return response;
  const body: unknown = await response
    .clone()
    .json()
    .catch(() => null);
  const refused = refusedSchema.safeParse(body).data?.error;
  if (refused) throw refusal(refused.code, refused.message);
  return response;
}

function unanswered(url: URL, error: unknown): Error {
  if (isRefusal(error)) return error;
  const cause = messageOf((error instanceof Error && error.cause) || error).slice(0, 300);
  return refusal(
    "state_unavailable",
    `Countersign at ${url.origin} gave no answer (${cause}). The call may have taken effect: repeat it unchanged to find out.`,
  );
}

/** Sends one request over streamable HTTP, once, and gives its answer. */
async function exchange(request: JSONRPCRequest, { url, headers, signal, onNotice }: Exchange): Promise<JSONRPCMessage> {
  const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers }, fetch: fetchOrRefuse });
  await transport.start();
  try {
    return await new Promise((resolve, reject) => {
      const onRequestStreamEnd = (): void => reject(new Error("the connection closed"));
      signal.addEventListener("abort", onRequestStreamEnd);
      transport.onmessage = (message) => ("method" in message ? onNotice(message) : resolve(message));
      transport.send(request, { requestSignal: signal, onRequestStreamEnd }).catch(reject);
    });
  } catch (error) {
    await transport.close();
    throw unanswered(url, error);
  }
}

const NEWLINE = 0x0a;

/** Splits a stream into lines. One past the limit is dropped as it comes, and given as null. */
export async function* linesOf(input: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Buffer | null> {
  let parts: Buffer[] = [];
  let length = 0;
  const add = (part: Buffer): void => {
    length += part.length;
    if (length > maxBytes) parts = [];
    else parts.push(part);
  };
  const take = (): Buffer | null => {
    const line = length > maxBytes ? null : Buffer.concat(parts);
    parts = [];
    length = 0;
    return line;
  };

  for await (const chunk of input) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      yield take();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  if (length > 0) yield take();
}

export interface RelayOptions {
  input: AsyncIterable<Buffer>;
  write(message: JSONRPCMessage): void;
  /** Where the next request goes. */
  target(): Promise<Pick<Exchange, "url" | "headers">>;
}

/** The id of a line that was refused, if it has one, so that its sender is not left waiting. */
function idIn(line: Buffer): RequestId | undefined {
  try {
    const { id } = JSON.parse(line.toString());
    return typeof id === "string" || Number.isInteger(id) ? id : undefined;
  } catch {
    return undefined;
  }
}

/** Carries requests from lines of input to the server, and its answers back. Ends when all that came is answered. */
export async function relay({ input, write, target }: RelayOptions): Promise<void> {
  const inFlight = new Set<{ request: JSONRPCRequest; cancel: AbortController; done: Promise<void> }>();
  const versionHeader: Record<string, string> = {};
  const fail = (id: RequestId | undefined, code: number, message: string, data?: unknown): void =>
    write({ jsonrpc: "2.0", id, error: { code, message, data } });

  async function forward(request: JSONRPCRequest, signal: AbortSignal): Promise<void> {
    try {
      const { url, headers } = await target();
      const answer = await exchange(request, { url, headers: { ...headers, ...versionHeader }, signal, onNotice: write });
      if (request.method === "initialize" && isJSONRPCResultResponse(answer)) {
        versionHeader["mcp-protocol-version"] = String(answer.result.protocolVersion);
      }
      write(answer);
    } catch (error) {
      if (!signal.aborted) fail(request.id, SERVER_ERROR, messageOf(error), isRefusal(error) ? { code: error.code } : undefined);
    }
  }

  function start(request: JSONRPCRequest): void {
    const cancel = new AbortController();
    const call = { request, cancel, done: forward(request, cancel.signal) };
    inFlight.add(call);
    void call.done.then(() => inFlight.delete(call));
  }

  function cancelWhere(matches: (request: JSONRPCRequest) => boolean): void {
    for (const { request, cancel } of inFlight) if (matches(request)) cancel.abort();
  }

  function take(line: Buffer): void {
    const message = parseJsonBody(line);
    if (isJSONRPCRequest(message)) {
      if (inFlight.size < MAX_IN_FLIGHT) start(message);
      else fail(message.id, SERVER_ERROR, `${MAX_IN_FLIGHT} calls are already waiting.`, { code: "rate_limited" });
    } else if (isJSONRPCNotification(message)) {
      // The server keeps no session, so no other notification would mean anything to it.
      if (message.method === "notifications/cancelled") cancelWhere(({ id }) => id === message.params?.requestId);
    } else if (!isJSONRPCResponse(message)) {
      fail(idIn(line), INVALID_REQUEST, "Each line must be one JSON-RPC 2.0 message.");
    }
  }

  for await (const line of linesOf(input, MAX_PROPOSAL_BYTES)) {
    if (line === null) {
      fail(undefined, INVALID_REQUEST, `A message is larger than the limit of ${describeBytes(MAX_PROPOSAL_BYTES)}.`);
      continue;
    }
    try {
      if (line.toString().trim() !== "") take(line);
    } catch (error) {
      fail(idIn(line), PARSE_ERROR, messageOf(error));
    }
  }
  cancelWhere(({ method }) => method === "subscriptions/listen");
  await Promise.all([...inFlight].map(({ done }) => done));
}
