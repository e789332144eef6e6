import type { Actor } from "@/lib/core/actor";
import type { Desk } from "@/lib/gate/desk";
import type { Bars } from "../bars/bar";
import { barsCacheDir } from "../bars/cache";
import { fetchBars } from "../bars/fetch-bars";
import { readBarsFile } from "../bars/read-file";
import type { PriorUse } from "../evolution/types";
import type { NewRun, SavedProgress } from "./record-run";
import type { BarsSource } from "./requests";

export async function loadBars(source: BarsSource, { desk, dataDir, signal }: RunEnvironment): Promise<Bars> {
  if (source.kind === "binance") return fetchBars(source, { env: desk.env, cacheDir: barsCacheDir(dataDir), signal });
  const { name, text, symbol, timeframe, timezone } = source;
  return readBarsFile(Buffer.from(text), name, { symbol, timeframe, timezone });
}

/** Where a run works. Keys are in `desk.env`. */
export interface RunEnvironment {
  desk: Desk;
  actor: Actor;
  /** Bars are cached under it. */
  dataDir: string;
  signal?: AbortSignal;
}

export interface RunContext<Settings, State> extends RunEnvironment {
  runId: string;
  settings: Settings;
  /** The last that was saved; null on a first attempt. */
  state: State | null;
  /** Aborts on a cancel from any process. */
  signal: AbortSignal;
  /** The very bars that the run began with. */
  bars(): Promise<Bars>;
  /** Durable once it resolves. Refuses if the run was cancelled meanwhile. */
  saveProgress(progress: SavedProgress & { state?: State }): Promise<void>;
  prior(): Promise<PriorUse>;
  /** Records the use of the holdout, and gives the prior use as of that moment. */
  openHoldout(): Promise<PriorUse>;
}

/** One kind of run. */
export interface RunWorker<Settings = unknown, Result = unknown, State = unknown> {
  /** Parses an untrusted request and loads its data. If it refuses, nothing is stored. */
  prepare(request: unknown, environment: RunEnvironment): Promise<NewRun<Settings>>;
  /** If it throws, the run is `failed` and can be resumed. */
  perform(context: RunContext<Settings, State>): Promise<{ result: Result; summary: string }>;
}
