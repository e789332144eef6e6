import { dirname } from "node:path";
import { onTestFinished } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import type { Clock } from "@/lib/core/time";
import { openDesk } from "@/lib/features/desk";
import type { Bars } from "@/lib/features/research/bars/bar";
import { randomWalk } from "@/lib/features/research/bars/synthetic";
import type { BarsSource } from "@/lib/features/research/runs/requests";
import type { RunEnvironment } from "@/lib/features/research/runs/worker";
import { temporaryPath } from "./database";

export const ALWAYS_LONG = {
  name: "Always long",
  entry_condition: { direction: "long", conditions: [] },
  exit_condition: { max_holding_bars: 10 },
};

export function csvOf({ openTimeMs, open, high, low, close }: Bars): string {
  const rows = Array.from(openTimeMs, (ms, i) => [new Date(ms).toISOString(), open[i], high[i], low[i], close[i]].join());
  return ["time,open,high,low,close", ...rows].join("\n");
}

export const fileOf = (bars: Bars): BarsSource => ({ kind: "file", name: "bars.csv", symbol: bars.symbol, text: csvOf(bars) });

/** It rises so steadily that any search finds a rule which earns the holdout. */
export const risingBars = (): Bars => randomWalk({ seed: 1, bars: 2000, drift: () => 0.003 });

export async function openLab(clock: Clock = { nowMs: Date.now }): Promise<RunEnvironment> {
  const location = temporaryPath();
  const desk = await openDesk({ location, clock, publicUrl: () => "http://127.0.0.1", env: {} });
  onTestFinished(() => desk.close());
  return { desk, actor: COMMAND_LINE, dataDir: dirname(location) };
}
