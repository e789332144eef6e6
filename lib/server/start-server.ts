import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createApiHandler } from "@/lib/api/handler";
import { issueSetupToken } from "@/lib/auth/first-user";
import { createSessions } from "@/lib/auth/sessions";
import { syncAll } from "@/lib/gate/sync";
import { runOutbox } from "@/lib/notify/outbox";
import type { Config } from "./config";
import { openConsole } from "./console-handler";
import { type ConsoleRuntime, shareRuntime } from "./console-runtime";
import { createEvaluationRuns } from "./evaluation-runs";
import { createFixtureRunner } from "./fixture-runner";
import { listen, stopListening } from "./listen";
import { repeat } from "./repeat";
import { openRuntime, type Runtime } from "./runtime";
import { securityHeaders } from "./security-headers";
import { loadSessionSecret } from "./session-secret";
import { createWorkspaces } from "./workspaces";

const BACKGROUND_PAUSE_MS = 3000;
const OUTBOX_PAUSE_MS = 1000;
const API_PATH = /^\/api\/v1(?:[/?]|$)/;

export interface ServerOptions {
  port: number;
  host: string;
  /** Compiles pages from source as they are asked for. */
  dev: boolean;
  /** Leaves out the console, and so needs no build of it. */
  apiOnly?: boolean;
}

export interface RunningServer {
  /** Where it listens, which behind a proxy is not the public address. */
  origin: string;
  publicUrl: string;
  /** The one-time link that creates the first user; null once there is one. */
  setupUrl: string | null;
  stop(): Promise<void>;
}

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

async function withConsole(runtime: Runtime): Promise<ConsoleRuntime> {
  const { config, desk, clock, log } = runtime;
  const secret = config.sessionSecret ?? (await loadSessionSecret(config.dataDir));
  const onError = (message: string): void => log.error(message);
  const sessions = createSessions({ db: desk.db, clock, secret, publicUrl: runtime.publicUrl(), onError });
  return {
    ...runtime,
    sessions,
    workspaces: createWorkspaces(runtime),
    fixtures: createFixtureRunner(runtime),
    evaluations: createEvaluationRuns(clock),
  };
}

function route(runtime: ConsoleRuntime, handlePage: Handler | null, dev: boolean): Handler {
  const handleApi = createApiHandler({ ...runtime, queries: runtime.workspaces.find(undefined).queries });
  const secure = securityHeaders({ dev, https: runtime.publicUrl().startsWith("https:") });
  return async (request, response) => {
    secure(response);
    try {
      await (!handlePage || API_PATH.test(request.url ?? "") ? handleApi : handlePage)(request, response);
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
  { port: wantedPort, host, dev, apiOnly }: ServerOptions,
): Promise<RunningServer> {
  const server = createServer();
  const answerWith = holdRequests(server);
  const { port, origin } = await listen(server, host, wantedPort);
  const publicUrl = config.publicUrlIsFixed ? config.publicUrl : origin;
  const closers: (() => Promise<void>)[] = [];
  const stop = async (): Promise<void> => {
    await stopListening(server);
    for (const close of closers.toReversed()) await close();
  };

  try {
    const base = await openRuntime({ ...config, publicUrl });
    closers.push(base.close);
    const runtime = await withConsole(base);
    closers.push(runtime.workspaces.close, runtime.fixtures.close, runtime.evaluations.close);
    shareRuntime(runtime);

    const pass = (): Promise<unknown> => syncAll(runtime.desk.gate);
    const report = (error: unknown): void => runtime.log.error({ err: error }, "A background pass failed");
    await pass().catch(report);
    closers.push(repeat(pass, BACKGROUND_PAUSE_MS, report).stop);
    closers.push(repeat(() => runOutbox(runtime.desk.gate), OUTBOX_PAUSE_MS, report).stop);

    if (apiOnly) {
      answerWith(route(runtime, null, dev));
      return { origin, publicUrl, setupUrl: null, stop };
    }
    const pages = await openConsole(runtime, { httpServer: server, port, hostname: new URL(origin).hostname, dev });
    closers.push(pages.close);
    const setupToken = await issueSetupToken(runtime.desk.db, runtime.clock);
    answerWith(route(runtime, pages.handle, dev));
    return { origin, publicUrl, setupUrl: setupToken && `${publicUrl}/setup?token=${setupToken}`, stop };
  } catch (error) {
    server.closeAllConnections();
    await stop();
    throw error;
  }
}
