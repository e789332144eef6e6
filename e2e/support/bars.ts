import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomWalk } from "@/lib/features/research/bars/synthetic";

/** Writes invented hourly bars. They rise so steadily that any search finds a rule which earns the holdout. */
export function writeRisingBars(dir: string, seed = 1): string {
  const { openTimeMs, open, high, low, close } = randomWalk({ seed, bars: 2000, drift: () => 0.003 });
  const rows = Array.from(openTimeMs, (ms, i) => [new Date(ms).toISOString(), open[i], high[i], low[i], close[i]].join());
  const file = join(dir, "rising.csv");
  writeFileSync(file, ["time,open,high,low,close", ...rows].join("\n"));
  return file;
}
