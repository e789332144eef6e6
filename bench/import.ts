// Imports 100,000 and 1,000,000 fills with the real command, each in a process of its own, and compares the two.

import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ImportResult } from "@/lib/features/history/import/import-history";
import { machine, measureCommand, scratchFolder } from "./common/harness";
import type { CommandMeasure } from "./common/timed-command";

const SMALL = 100_000;
const LARGE = 1_000_000;
const MAX_TIME_RATIO = 12;
const MAX_MEMORY_BYTES = 1e9;
const SYMBOLS = 50;
const FILLS_PER_TRADE = 4;
const ROWS_PER_WRITE = 10_000;

/** Each symbol in turn buys twice and sells twice. */
function rowOf(index: number): string {
  const time = new Date(Date.UTC(2024, 0, 1) + index * 15_000).toISOString();
  const side = Math.floor(index / SYMBOLS) % FILLS_PER_TRADE < FILLS_PER_TRADE / 2 ? "buy" : "sell";
  const price = (100 + ((index * 7919) % 997) / 100).toFixed(2);
  return `fill-${index},${time},SYM${index % SYMBOLS},${side},${10 + (index % SYMBOLS)},${price},0.35,USD\n`;
}

function writeFills(file: string, count: number): void {
  writeFileSync(file, "id,time,symbol,side,qty,price,fee,currency\n");
  for (let start = 0; start < count; start += ROWS_PER_WRITE) {
    appendFileSync(file, Array.from({ length: ROWS_PER_WRITE }, (_, offset) => rowOf(start + offset)).join(""));
  }
}

const folder = scratchFolder();

function measure(count: number, again = false): CommandMeasure<ImportResult> {
  const file = join(folder, `${count}.csv`);
  if (!again) writeFills(file, count);
  const measured = measureCommand<ImportResult>(`${file}.data`, "import", file);
  const { seconds, cpuSeconds, peakBytes, result } = measured;
  if (result.newFills !== (again ? 0 : count) || result.trades !== count / FILLS_PER_TRADE)
    throw new Error(`Wrong figures: ${JSON.stringify(result)}`);
  const label = `${count} fills${again ? " again" : ""}`;
  console.log(`${label}: ${seconds.toFixed(1)} s (${cpuSeconds.toFixed(1)} s of CPU), ${Math.round(peakBytes / 1e6)} MB`);
  return measured;
}

console.log(machine());
const [small, large] = [measure(SMALL), measure(LARGE)];
const ratio = large.seconds / small.seconds;
console.log(`Time ratio: ${ratio.toFixed(1)} (limit ${MAX_TIME_RATIO})`);
const again = measure(LARGE, true);
if (ratio > MAX_TIME_RATIO || Math.max(large.peakBytes, again.peakBytes) >= MAX_MEMORY_BYTES) process.exitCode = 1;
