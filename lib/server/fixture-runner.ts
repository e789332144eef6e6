import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Store } from "@/db/store";
import { insert } from "@/db/views/sql";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events";
import { iso } from "@/lib/core/time";
import type { ScenarioReport } from "@/lib/queries/fixture-runs";
import type { FixtureSource } from "@/lib/queries/fixture-source";
import type { SavedFixture } from "@/lib/scenarios/from-decision/save-fixture";
import type { FixtureChoice } from "./fixture-choice";
import type { Fixture } from "./fixture-job";
import { runJob } from "./jobs/run-job";
import type { Runtime } from "./runtime";

const RUNS_WITH_TRACES = 5;
const TIME_LIMIT_MS = 180_000;

/** Runs scenarios for the console, one run at a time. */
export interface FixtureRunner {
  /** The packaged scenarios. */
  list(): Promise<Fixture[]>;
  /** Records the results in `store`, and gives the run's id. */
  run(store: Store, actor: Actor, choice: FixtureChoice): Promise<string>;
  /** Makes a scenario of a decision, and runs it. Nothing is stored. */
  save(source: FixtureSource): Promise<SavedFixture>;
  /** The folder of a scenario's database. Only the newest runs since the server started have one. */
  tracesOf(runId: string, position: number): string | null;
  close(): Promise<void>;
}

function labelOf(choice: FixtureChoice, reports: readonly ScenarioReport[]): string {
  if (choice.run === "own") return choice.name;
  return { all: "All fixtures", checklist: "Checklist", one: reports[0]?.title ?? "" }[choice.run];
}

async function record(store: Store, at: string, by: string, label: string, reports: readonly ScenarioReport[]): Promise<string> {
  const runId = randomUUID();
  const passed = reports.filter((report) => report.passed).length;
  const failed = reports.length - passed;
  const results = reports.map((report, position) =>
    insert("fixture_results", {
      ...report,
      run_id: runId,
      position,
      passed: Number(report.passed),
      steps: JSON.stringify(report.steps),
    }),
  );
  await store.append(
    [newEvent("fixtures.run", at, { runId, label, passed, failed, by })],
    [insert("fixture_runs", { id: runId, at, author: by, label, passed, failed }), ...results],
  );
  return runId;
}

const remove = (directory: string): Promise<void> => rm(directory, { recursive: true, force: true, maxRetries: 3 });

export function createFixtureRunner(
  { clock, publicUrl }: Pick<Runtime, "clock" | "publicUrl">,
  limitMs: number = TIME_LIMIT_MS,
): FixtureRunner {
  const closing = new AbortController();
  const limits = { limitMs, signal: closing.signal, command: "countersign fixtures run" };
  const kept = new Map<string, { directory: string; scenarios: number }>();
  let fixtures: Promise<Fixture[]> | null = null;
  let running: Promise<string> | null = null;
  let saving: Promise<SavedFixture> | null = null;

  async function keepOnly(count: number): Promise<void> {
    for (const [id, { directory }] of [...kept].reverse().slice(count)) {
      kept.delete(id);
      await remove(directory);
    }
  }

  async function runAndRecord(store: Store, actor: Actor, choice: FixtureChoice): Promise<string> {
    const directory = await mkdtemp(join(tmpdir(), "countersign-run-"));
    try {
      const job = { choice, directory, publicUrl: publicUrl() };
      const reports = await runJob("runFixtures", job, limits);
      const id = await record(store, iso(clock.nowMs()), actor.name, labelOf(choice, reports), reports);
      await keepOnly(RUNS_WITH_TRACES - 1);
      kept.set(id, { directory, scenarios: reports.length });
      return id;
    } catch (error) {
      await remove(directory);
      throw error;
    }
  }

  return {
    list() {
      fixtures ??= runJob("listFixtures", null, limits).catch((error: unknown) => {
        fixtures = null;
        throw error;
      });
      return fixtures;
    },
    async run(store, actor, choice) {
      authorize(actor, "review");
      if (running) throw refusal("rate_limited", "Another run is under way. Try again when it has ended.");
      running = runAndRecord(store, actor, choice).finally(() => {
        running = null;
      });
      return running;
    },
    async save(source) {
      if (saving) throw refusal("rate_limited", "Another fixture is being checked. Try again in a moment.");
      saving = runJob("saveFixture", source, { ...limits, command: "countersign fixtures save" }).finally(() => {
        saving = null;
      });
      return saving;
    },
    tracesOf(runId, position) {
      const run = kept.get(runId);
      return run && position < run.scenarios ? join(run.directory, String(position)) : null;
    },
    async close() {
      closing.abort();
      await Promise.allSettled([running, saving]);
      await keepOnly(0);
    },
  };
}
