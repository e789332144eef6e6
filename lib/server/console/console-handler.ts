import { existsSync } from "node:fs";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseCookies } from "better-auth/cookies";
import { eventsOfDecision } from "@/db/log";
import { watchReply } from "@/lib/doors/http/watch-reply";
import { CLIENT_HEADER, clientAddress } from "@/lib/features/access/client-address";
import type { Handler } from "../http/reception";
import { type ConsoleRuntime, PATH_HEADER, WORKSPACE_COOKIE } from "./console-runtime";

const DECISION_PAGE = /^\/(?:decisions|approvals)\/([\w-]+)/;

export function packageRoot(dir: string = dirname(fileURLToPath(import.meta.url))): string {
  return existsSync(join(dir, "package.json")) || dir === dirname(dir) ? dir : packageRoot(dirname(dir));
}

/** A link to a real decision takes the browser out of a disposable workspace, so that no page mixes the two. */
async function leaveWorkspaceForRealDecision(
  runtime: ConsoleRuntime,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const decisionId = DECISION_PAGE.exec(request.url ?? "")?.[1];
  const { cookie = "" } = request.headers;
  const workspace = runtime.workspaces.find(parseCookies(cookie).get(WORKSPACE_COOKIE));
  if (!decisionId || workspace.kind === "own" || request.method !== "GET") return;
  // Ids come from the account and the request id, so both databases can hold one. The workspace's own links keep to it.
  const fromInside = request.headers["sec-fetch-site"] === "same-origin";
  if (fromInside && (await eventsOfDecision(workspace.desk.db, decisionId)).length > 0) return;
  if ((await eventsOfDecision(runtime.desk.db, decisionId)).length === 0) return;
  request.headers.cookie = cookie.replaceAll(`${WORKSPACE_COOKIE}=${workspace.id}`, `${WORKSPACE_COOKIE}=`);
  response.setHeader("set-cookie", `${WORKSPACE_COOKIE}=; Path=/; Max-Age=0`);
}

/** Only downloads, since a page or an action may itself be what ends the session. */
async function isDownloadWithoutSession({ sessions }: ConsoleRuntime, response: ServerResponse): Promise<boolean> {
  if (!response.hasHeader("content-disposition")) return false;
  return !(await sessions.actorOf(new Headers({ cookie: response.req.headers.cookie ?? "" })));
}

/** Starts Next inside this process, on a server that is already listening. */
export async function openConsole(
  runtime: ConsoleRuntime,
  options: { httpServer: Server; port: number; hostname: string; dev: boolean },
): Promise<{ handle: Handler; close(): Promise<void> }> {
  Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: "1", NODE_ENV: options.dev ? "development" : "production" });
  const { default: next } = await import("next");
  const app = next({ ...options, dir: packageRoot() });
  await app.prepare();
  const handleWithNext = app.getRequestHandler();
  const publicUrl = new URL(runtime.publicUrl());

  return {
    async handle(request, response) {
      request.headers[PATH_HEADER] = request.url;
      request.headers[CLIENT_HEADER] = clientAddress(request.socket.remoteAddress, request.headers["x-forwarded-for"]);
      // Next refuses a form whose origin is not its host, and a proxy may have replaced the host.
      if (request.headers.origin === publicUrl.origin) request.headers["x-forwarded-host"] = publicUrl.host;
      watchReply(response, () => isDownloadWithoutSession(runtime, response));
      await leaveWorkspaceForRealDecision(runtime, request, response);
      await handleWithNext(request, response);
    },
    close: () => app.close(),
  };
}
