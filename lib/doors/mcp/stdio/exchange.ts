import { type JSONRPCMessage, type JSONRPCRequest, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { z } from "zod";
import { ERROR_STATUS, type ErrorCode, isRefusal, messageOf, refusal } from "@/lib/core/errors";

const refusedSchema = z.object({
  error: z.object({ code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]), message: z.string() }),
});

export interface Exchange {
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
export async function exchange(request: JSONRPCRequest, { url, headers, signal, onNotice }: Exchange): Promise<JSONRPCMessage> {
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
