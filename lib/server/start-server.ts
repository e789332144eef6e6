import { createServer } from "node:http";
import { createAuthenticator } from "@/lib/doors/http/authenticate";
import { createApiHandler } from "@/lib/doors/http/handler";
import { Intake } from "@/lib/doors/http/intake";
import { createMcpEndpoint } from "@/lib/doors/mcp/http";
import { createLocalAccess } from "@/lib/doors/mcp/local-access";
import type { Config } from "@/lib/doors/runtime/config";
import type { RunningServer, ServerOptions } from "@/lib/doors/runtime/hosting";
import { announce } from "@/lib/doors/runtime/presence";
import { openRuntime, type Runtime } from "@/lib/doors/runtime/runtime";
import { issueSetupToken } from "@/lib/features/access/first-user";
import { createSessions } from "@/lib/features/access/sessions";
import { createAuditJobs } from "@/lib/features/audit/audit-runs";
import { createFixtureRunner } from "@/lib/features/fixtures/fixture-runner";
import { createHistoryJobs } from "@/lib/features/history/history-runs";
import { createEvaluationRuns } from "@/lib/features/research/evaluation-runs";
import { createResearchRuns } from "@/lib/features/research/research-runs";
import { startBackgroundWork } from "./background/background-work";
import { openConsole, packageRoot } from "./console/console-handler";
import { type ConsoleRuntime, shareRuntime } from "./console/console-runtime";
import { runAction } from "./console/run-action";
import { loadSessionSecret } from "./console/session-secret";
import { createWorkspaces } from "./console/workspaces";
import { listen } from "./http/listen";
import { createMonitor, METRICS_PATH } from "./http/monitor";
import { createReception, type Handler, READY_PATH } from "./http/reception";
import { securityHeaders } from "./http/security-headers";
import { createBodyParser } from "./workers/body-parser";

const API_PATH = /^\/(?:api\/v1|audit\/export(?:-jsonl)?)(?:[/?]|$)/;
const MCP_PATH = /^\/mcp(?:[/?]|$)/;

async function withConsole(runtime: Runtime): Promise<ConsoleRuntime> {
  const { config, desk, clock, log } = runtime;
  const secret = config.sessionSecret ?? (await loadSessionSecret(config.dataDir));
  const onError = (message: string): void => log.error(message);
  const sessions = createSessions({ db: desk.db, clock, secret, publicUrl: runtime.publicUrl(), onError });
  const served = {
    ...runtime,
    sessions,
    workspaces: createWorkspaces(runtime),
    fixtures: createFixtureRunner(runtime),
    evaluations: createEvaluationRuns(clock),
    research: createResearchRuns(runtime),
    audits: createAuditJobs(clock),
    histories: createHistoryJobs(runtime.publicUrl),
  };
  return { ...served, packageRoot: packageRoot(), runAction: (...call) => runAction(served, ...call) };
}

/** The API and MCP share one authenticator and one intake, so that a key has one rate and one set of limits. */
function openDoors(runtime: ConsoleRuntime) {
  const apiRuntime = { ...runtime, queries: runtime.workspaces.own.queries };
  const authenticate = createAuthenticator(runtime.desk.db, runtime.clock, runtime.config.requestsPerSecond);
  const local = createLocalAccess(runtime);
  const bodies = createBodyParser();
  const intake = new Intake(runtime.desk.gate, bodies.parse);
  const mcp = createMcpEndpoint(apiRuntime, async (request) => local.actorOf(request) ?? authenticate(request), intake);
  const monitor = createMonitor(apiRuntime, authenticate);
  const api = monitor.watch("api", createApiHandler(apiRuntime, authenticate, intake));
  const close = (): Promise<void> => mcp.close().finally(bodies.close);
  return { api, turns: intake.turns, mcp: monitor.watch("mcp", mcp.handle), monitor, localToken: local.token, close };
}

function route(runtime: ConsoleRuntime, doors: ReturnType<typeof openDoors>, handlePage: Handler | null, dev: boolean): Handler {
  const pages = handlePage ? doors.monitor.watch("console", handlePage) : doors.api;
  const handlerFor = (url: string): Handler => {
    if (API_PATH.test(url)) return doors.api;
    if (MCP_PATH.test(url)) return doors.mcp;
    if (READY_PATH.test(url)) return doors.monitor.ready;
    if (METRICS_PATH.test(url)) return doors.monitor.metrics;
    // Someone at the console may be about to halt or approve.
    doors.turns.note("the console");
    return pages;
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

export async function startServer(
  config: Config,
  { port: wantedPort, host, dev, apiOnly, setupLink = true }: ServerOptions,
): Promise<RunningServer> {
  const server = createServer();
  const reception = createReception(server);
  const { port, origin } = await listen(server, host, wantedPort);
  const publicUrl = config.publicUrlIsFixed ? config.publicUrl : origin;
  const closers: (() => Promise<void>)[] = [];
  let withdraw: (() => Promise<void>) | undefined;
  const stop = async (): Promise<void> => {
    await withdraw?.();
    await reception.close();
    for (const close of closers.toReversed()) await close();
  };

  try {
    const base = await openRuntime({ ...config, publicUrl });
    closers.push(base.close);
    const runtime = await withConsole(base);
    closers.push(runtime.workspaces.close, runtime.fixtures.close, runtime.evaluations.close, runtime.histories.close);
    closers.push(runtime.audits.close, runtime.research.close);
    shareRuntime(runtime);

    // A server that an agent's client started leaves the work to one that an operator did.
    closers.push((await startBackgroundWork(runtime, { standIn: !setupLink })).stop);

    const doors = openDoors(runtime);
    closers.push(doors.close);
    const hostname = new URL(origin).hostname;
    const pages = apiOnly ? null : await openConsole(runtime, { httpServer: server, port, hostname, dev });
    if (pages) closers.push(pages.close);
    const setupToken = pages && setupLink ? await issueSetupToken(runtime.desk.db, runtime.clock) : null;
    reception.open(route(runtime, doors, pages?.handle ?? null, dev));
    const { localToken } = doors;
    withdraw = await announce(config, { origin, token: localToken });
    const setupUrl = setupToken && `${publicUrl}/setup?token=${setupToken}`;
    return { origin, publicUrl, setupUrl, localToken, log: runtime.log, stop };
  } catch (error) {
    server.closeAllConnections();
    await stop();
    throw error;
  }
}
