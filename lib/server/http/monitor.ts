import type { IncomingMessage } from "node:http";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Actor } from "@/lib/core/actor";
import { msOf, SECOND_MS } from "@/lib/core/time";
import { sendError, sendJson } from "@/lib/doors/http/respond";
import { requireReadable } from "@/lib/doors/http/routes";
import type { ApiRuntime } from "@/lib/doors/runtime/runtime";
import type { AccountCounts, Vitals } from "@/lib/features/overview/vitals";
import type { Handler } from "./reception";

export const METRICS_PATH = /^\/metrics(?:\?|$)/;
const BUCKET_SECONDS = [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25];
const MAX_LOGGED_PATH = 200;

const GAUGES: Record<keyof AccountCounts, [name: string, help: string]> = {
  accounts: ["countersign_accounts", "Accounts."],
  halted: ["countersign_accounts_halted", "Accounts under a halt of any level, their own or a group's."],
  latched: ["countersign_accounts_latched", "Accounts stopped by their daily loss or drawdown limit."],
  unreconciled: ["countersign_accounts_unreconciled", "Accounts whose ledger differs from their venue."],
  feedProblems: ["countersign_accounts_feed_problem", "Accounts with missing or stale data from their venue."],
  openOrders: ["countersign_orders_open", "Orders that are not final, outside ones included."],
  unknownOrders: ["countersign_orders_unknown", "Orders that the venue may or may not have."],
  holds: ["countersign_holds_waiting", "Orders that wait for an approval."],
};

/** These describe the database, so every server on it reports the same values. */
function vitalsMetrics({ decisions, byEvidence, lastCalls }: Vitals): Registry {
  const registry = new Registry();
  const registers = [registry];
  for (const [field, [name, help]] of Object.entries(GAUGES)) {
    const gauge = new Gauge({ name, help, labelNames: ["evidence"], registers });
    for (const [evidence, tally] of Object.entries(byEvidence)) gauge.set({ evidence }, tally[field as keyof AccountCounts]);
  }
  // Not a counter: a held order moves to another verdict once it is answered.
  const verdicts = new Gauge({
    name: "countersign_decisions",
    help: "Decisions, by their present verdict.",
    labelNames: ["evidence", "verdict"],
    registers,
  });
  for (const { evidence, verdict, n } of decisions) verdicts.set({ evidence, verdict }, n);
  const calls = new Gauge({
    name: "countersign_agent_last_call_timestamp_seconds",
    help: "When each agent last called each account, in Unix time.",
    labelNames: ["evidence", "account", "agent"],
    registers,
  });
  for (const { at, ...labels } of lastCalls) calls.set(labels, msOf(at) / SECOND_MS);
  return registry;
}

export interface Monitor {
  ready: Handler;
  metrics: Handler;
  /** Times and logs each request of a door. No label holds a caller's text, so the series are few. */
  watch(door: "api" | "mcp" | "console", handler: Handler): Handler;
}

export function createMonitor(runtime: ApiRuntime, authenticate: (request: IncomingMessage) => Promise<Actor>): Monitor {
  const { log, clock, queries } = runtime;
  const ofProcess = new Registry();
  collectDefaultMetrics({ register: ofProcess });
  const durations = new Histogram({
    name: "countersign_request_duration_seconds",
    help: "From taking up a request to the end of its answer.",
    labelNames: ["door", "status"],
    buckets: BUCKET_SECONDS,
    registers: [ofProcess],
  });

  return {
    async ready(_request, response) {
      try {
        await requireReadable(runtime.desk.db);
        sendJson(response, 200, { status: "ready" });
      } catch (error) {
        log.warn({ err: error }, "The server is not ready");
        sendJson(response, 503, { status: "storage_unavailable" });
      }
    },
    async metrics(request, response) {
      try {
        const vitals = await queries.run("readVitals", await authenticate(request), { nowMs: clock.nowMs() });
        const text = vitals.figures + (await Registry.merge([vitalsMetrics(vitals), ofProcess]).metrics());
        response.writeHead(200, { "content-type": ofProcess.contentType, "cache-control": "no-store" }).end(text);
      } catch (error) {
        sendError(response, error, log);
      }
    },
    watch: (door, handler) => (request, response) => {
      const startedMs = performance.now();
      const { method, url = "" } = request;
      response.once("close", () => {
        const ms = performance.now() - startedMs;
        const status = response.writableFinished ? response.statusCode : "aborted";
        durations.observe({ door, status }, ms / 1000);
        if (!log.isLevelEnabled("debug")) return;
        // The query is left out: that of a set-up or password link is a secret.
        const path = url.split("?", 1)[0]?.slice(0, MAX_LOGGED_PATH);
        log.debug({ door, method, path, status, ms: Math.round(ms) }, "A request ended");
      });
      return handler(request, response);
    },
  };
}
