import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createAuthenticator } from "@/lib/api/authenticate";
import { createApiHandler } from "@/lib/api/handler";
import { issueSetupToken } from "@/lib/auth/first-user";
import { createSessions } from "@/lib/auth/sessions";
import { syncAll } from "@/lib/gate/sync";
import { createMcpEndpoint } from "@/lib/mcp/http";
import { runOutbox } from "@/lib/notify/outbox";
import { createAuditJobs } from "./audit/audit-jobs";
import type { Config } from "./config";
import { openConsole, packageRoot } from "./console-handler";
import { type ConsoleRuntime, shareRuntime } from "./console-runtime";
import { keepEmbedding } from "./embedding-work";
import { createEvaluationRuns } from "./evaluation-runs";
import { createFixtureRunner } from "./fixture-runner";
import { createHistoryJobs } from "./history/history-jobs";
import { keepRecord } from "./keep-record";
import { listen, stopListening } from "./listen";
import { createLocalAccess } from "./local-access";
import { announce } from "./presence";
import { repeat } from "./repeat";
import { createResearchRuns } from "./research-runs";
import { openRuntime, type Runtime } from "./runtime";
import { securityHeaders } from "./security-headers";
import { loadSessionSecret } from "./session-secret";
import { keepTimestamping } from "./timestamp-work";
import { createWorkspaces } from "./workspaces";

const BACKGROUND_PAUSE_MS = 3000;
const OUTBOX_PAUSE_MS = 1000;
const API_PATH = /^\/(?:api\/v1|audit\/export(?:-jsonl)?)(?:[/?]|$)/;
const MCP_PATH = /^\/mcp(?:[/?]|$)/;

export interface ServerOptions {
  port: number;
  host: string;
  /** Compiles pages from source as they are asked for. */
  dev: boolean;
  /** Leaves out the console, and so needs no build of it. */
  apiOnly?: boolean;
  /** False for a server that an agent's client starts: whoever reads its output must not become the first admin. */
  setupLink?: boolean;
}

export interface RunningServer {
  /** Where it listens, which behind a proxy is not the public address. */
  origin: string;
  publicUrl: string;
  /** The one-time link that creates the first user; null once there is one. */
  setupUrl: string | null;
  /** Lets a stdio bridge use MCP as an agent. */
  localToken: string;
  stop(): Promise<void>;
}

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

interface Doors {
  api: Handler;
  mcp: Handler;
  localToken: string;
  close(): Promise<void>;
}

async function withConsole(runtime: Runtime): Promise<ConsoleRuntime> {
  const { config, desk, clock, log } = runtime;
  const secret = config.sessionSecret ?? (await loadSessionSecret(config.dataDir));
  const onError = (message: string): void => log.error(message);
  const sessions = createSessions({ db: desk.db, clock, secret, publicUrl: runtime.publicUrl(), onError });
  return {
    ...runtime,
    packageRoot: packageRoot(),
    sessions,
    workspaces: createWorkspaces(runtime),
    fixtures: createFixtureRunner(runtime),
    evaluations: createEvaluationRuns(clock),
    research: createResearchRuns(runtime),
    audits: createAuditJobs(clock),
    histories: createHistoryJobs(runtime.publicUrl),
  };
}

/** The API and MCP share one authenticator, so that a key has one rate. */
function openDoors(runtime: ConsoleRuntime): Doors {
  const apiRuntime = { ...runtime, queries: runtime.workspaces.find(undefined).queries };
  const authenticate = createAuthenticator(runtime.desk.db, runtime.clock, runtime.config.requestsPerSecond);
  const local = createLocalAccess(runtime);
  const mcp = createMcpEndpoint(apiRuntime, async (request) => local.actorOf(request) ?? authenticate(request));
  return { api: createApiHandler(apiRuntime, authenticate), mcp: mcp.handle, localToken: local.token, close: mcp.close };
}

function route(runtime: ConsoleRuntime, doors: Doors, handlePage: Handler | null, dev: boolean): Handler {
  const handlerFor = (url: string): Handler => {
    if (MCP_PATH.test(url)) return doors.mcp;
    return !handlePage || API_PATH.test(url) ? doors.api : handlePage;
  };
  const secure = securityHeaders({ dev, https: runtime.publicUrl().startsWith("https:") });
  return async (request, response) => {
    secure(response);
    try {
      await handlerFor(request.url ?? "")(request, response);
    } catch (error) {
      runtime.log.error({ err: error }, "A request failed");
      if (response.headersSent) response.destroy();
      else response.writeHead(500, { "content-type": "text/plain" }).end("The request failed. The server's log says why.");
    }
  };
}

/** The port is taken first, because links need it. Requests that come before the handler is ready wait for it. */
function holdRequests(server: Server): (handler: Handler) => void {
  let release: (handler: Handler) => void;
  const ready = new Promise<Handler>((resolve) => {
    release = resolve;
  });
  server.on("request", async (request, response) => (await ready)(request, response));
  return (handler) => release(handler);
}

export async function startServer(
  config: Config,
  { port: wantedPort, host, dev, apiOnly, setupLink = true }: ServerOptions,
): Promise<RunningServer> {
  const server = createServer();
  const answerWith = holdRequests(server);
  const { port, origin } = await listen(server, host, wantedPort);
  const publicUrl = config.publicUrlIsFixed ? config.publicUrl : origin;
  const closers: (() => Promise<void>)[] = [];
  let withdraw: (() => Promise<void>) | undefined;
  const stop = async (): Promise<void> => {
    await withdraw?.();
    await stopListening(server);
    for (const close of closers.toReversed()) await close();
  };

  try {
    const base = await openRuntime({ ...config, publicUrl });
    closers.push(base.close);
    const runtime = await withConsole(base);
    closers.push(runtime.workspaces.close, runtime.fixtures.close, runtime.evaluations.close, runtime.histories.close);
    closers.push(runtime.audits.close, runtime.research.close);
    shareRuntime(runtime);

    const pass = (): Promise<unknown> => syncAll(runtime.desk.gate);
    const report = (error: unknown): void => runtime.log.error({ err: error }, "A background pass failed");
    await pass().catch(report);
    closers.push(repeat(pass, BACKGROUND_PAUSE_MS, report).stop);
    closers.push(repeat(() => runOutbox(runtime.desk.gate), OUTBOX_PAUSE_MS, report).stop);
    closers.push(keepRecord(runtime).stop);
    closers.push(keepEmbedding(runtime, report).stop);
    closers.push(keepTimestamping(runtime.desk.gate, report).stop);

    const doors = openDoors(runtime);
    closers.push(doors.close);
    const hostname = new URL(origin).hostname;
    const pages = apiOnly ? null : await openConsole(runtime, { httpServer: server, port, hostname, dev });
    if (pages) closers.push(pages.close);
    const setupToken = pages && setupLink ? await issueSetupToken(runtime.desk.db, runtime.clock) : null;
    answerWith(route(runtime, doors, pages?.handle ?? null, dev));
    const { localToken } = doors;
    withdraw = await announce(config, { origin, token: localToken });
    return { origin, publicUrl, setupUrl: setupToken && `${publicUrl}/setup?token=${setupToken}`, localToken, stop };
  } catch (error) {
    server.closeAllConnections();
    await stop();
    throw error;
  }
}
