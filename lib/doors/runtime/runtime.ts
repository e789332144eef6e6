import { destination, type Logger, pino, stdTimeFunctions } from "pino";
import { ensureDataDir } from "@/db/location";
import type { Clock } from "@/lib/core/time";
import type { Sessions } from "@/lib/features/access/sessions";
import type { AuditJobs } from "@/lib/features/audit/audit-runs";
import { openDesk } from "@/lib/features/desk";
import type { FixtureRunner } from "@/lib/features/fixtures/fixture-runner";
import type { HistoryJobs } from "@/lib/features/history/history-runs";
import { openEmbedder } from "@/lib/features/memory/embeddings/open-embedder";
import { barsCacheDir } from "@/lib/features/research/bars/cache";
import { cachedConditions } from "@/lib/features/research/bars/cached-conditions";
import type { EvaluationRuns } from "@/lib/features/research/evaluation-runs";
import type { ResearchRuns } from "@/lib/features/research/research-runs";
import type { Desk } from "@/lib/gate/desk";
import type { Config } from "./config";
import type { QueryRunner } from "./queries";
import type { Workspaces } from "./workspace";

const EQUITY_INTERVAL_MS = 60_000;

/** What every door works on: the user's own database, with the gate and the venues over it. */
export interface Runtime {
  config: Config;
  clock: Clock;
  log: Logger;
  desk: Desk;
  /** The origin used in links. */
  publicUrl(): string;
  /** Waits for the work in flight, then closes the database. */
  close(): Promise<void>;
}

/** The runtime, with the workers that operations hand slow work to. */
export interface ApiRuntime extends Runtime {
  queries: QueryRunner;
  research: ResearchRuns;
}

/** What the browser console needs beside the runtime. */
export interface ConsoleServices {
  sessions: Sessions;
  workspaces: Workspaces;
  fixtures: FixtureRunner;
  evaluations: EvaluationRuns;
  histories: HistoryJobs;
  audits: AuditJobs;
  research: ResearchRuns;
}

export async function openRuntime(config: Config, env: NodeJS.ProcessEnv = process.env): Promise<Runtime> {
  ensureDataDir(config);
  const clock: Clock = { nowMs: Date.now };
  const publicUrl = (): string => config.publicUrl;
  const log = pino({ level: config.logLevel, timestamp: stdTimeFunctions.isoTime }, destination({ dest: 2, sync: true }));
  const desk = await openDesk({
    location: config.databaseLocation,
    authToken: config.authToken,
    clock,
    publicUrl,
    env,
    equityIntervalMs: EQUITY_INTERVAL_MS,
    conditions: cachedConditions(barsCacheDir(config.dataDir)),
    embedder: config.embedding && openEmbedder(config.embedding, { clock, onFailure: (cause) => log.warn(cause) }),
    onError: (error: unknown) => log.error({ err: error }, "The gate could not finish some work"),
  });
  return { config, clock, log, desk, publicUrl, close: desk.close };
}
