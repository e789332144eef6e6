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
} from "@modelcontextprotocol/client";
import { isRefusal, messageOf } from "@/lib/core/errors";
import { parseJsonBody } from "@/lib/doors/http/json-body";
import { describeBytes, MAX_PROPOSAL_BYTES } from "@/lib/doors/http/limits";
import { type Exchange, exchange } from "./exchange";
import { linesOf } from "./lines";

const SERVER_ERROR = -32_000;
const MAX_IN_FLIGHT = 256;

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
