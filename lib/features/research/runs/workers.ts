import { refusal } from "@/lib/core/errors";
import type { RunKind } from "./run";
import type { RunWorker } from "./worker";

/** They load on demand, so that no run waits for another kind's libraries. */
const WORKERS: Partial<Record<RunKind, () => Promise<RunWorker>>> = {
  validation: async () => (await import("./validate-worker")).validationWorker,
  backtest: async () => (await import("./backtest-worker")).backtestWorker,
  evolution: async () => (await import("./evolution-worker")).evolutionWorker,
  replay: async () => (await import("./replay-worker")).replayWorker,
};

export function workerOf(kind: RunKind): Promise<RunWorker> {
  const load = Object.hasOwn(WORKERS, kind) ? WORKERS[kind] : undefined;
  if (!load) throw refusal("invalid_input", `kind: expected one of ${Object.keys(WORKERS).join(", ")}.`);
  return load();
}
