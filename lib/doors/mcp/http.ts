import type { IncomingMessage, ServerResponse } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { type AuthInfo, createMcpHandler, type McpServer, type Server } from "@modelcontextprotocol/server";
import type { Actor } from "@/lib/core/actor";
import { isRefusal, refusal } from "@/lib/core/errors";
import { parseJsonBody } from "@/lib/doors/http/json-body";
import { MAX_PROPOSAL_BYTES } from "@/lib/doors/http/limits";
import { readBody } from "@/lib/doors/http/request";
import { sendJson, sendRefusal } from "@/lib/doors/http/respond";
import { createProxyServer } from "@/lib/doors/proxy/server";
import { closeUpstreams } from "@/lib/doors/proxy/upstreams";
import { type Address, confine, readAddress, refuseForeignOrigin } from "./caller";
import type { McpRuntime } from "./mcp-runtime";
import { createToolServer } from "./server";

const POST_ONLY = { code: "invalid_input", message: "Send MCP messages with POST. There are no sessions to open or end." };

export interface McpEndpoint {
  /** Answers everything under /mcp. */
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  close(): Promise<void>;
}

async function readMessage(request: IncomingMessage): Promise<unknown> {
  const message = parseJsonBody(await readBody(request, MAX_PROPOSAL_BYTES));
  // A batch would count once against the key's rate, however many calls it held.
  if (Array.isArray(message)) throw refusal("invalid_input", "body: send one message in each request, not a batch.");
  return message;
}

/** It keeps no session: each request brings its key, so a revocation holds at once and any instance can answer. */
export function createMcpEndpoint(runtime: McpRuntime, authenticate: (request: IncomingMessage) => Promise<Actor>): McpEndpoint {
  const onerror = (error: Error): void => runtime.log.debug({ reason: error.message }, "An MCP message was not served");
  const protocol = createMcpHandler(({ authInfo }) => authInfo?.extra?.server as McpServer | Server, { onerror });
  const serve = toNodeHandler(protocol, { onerror, maxRequestBodySize: 2 * MAX_PROPOSAL_BYTES });

  async function serverFor(actor: Actor, { proxy, account }: Address): Promise<McpServer | Server> {
    if (proxy && account !== undefined) return createProxyServer(runtime, actor, account);
    return createToolServer(runtime, actor);
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    refuseForeignOrigin(request, runtime.publicUrl());
    const caller = await authenticate(request);
    const address = readAddress(request.url ?? "");
    const actor = confine(caller, address);
    if (request.method !== "POST") return sendJson(response, 405, { error: POST_ONLY }, { allow: "POST" });
    const message = await readMessage(request);
    // Built here and not by the SDK, so that a refusal keeps its status and its words.
    const auth: AuthInfo = { token: "", clientId: actor.name, scopes: [], extra: { server: await serverFor(actor, address) } };
    await serve(Object.assign(request, { auth }), response, message);
  }

  return {
    handle: (request, response) =>
      answer(request, response).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
        sendRefusal(response, error);
      }),
    close: () => protocol.close().finally(() => closeUpstreams(runtime)),
  };
}
