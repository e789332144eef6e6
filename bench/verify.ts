// Verifies exports of 100,000 and 1,000,000 events with the real command, each in a process of its own.

import { statSync } from "node:fs";
import { join } from "node:path";
import type { Verification } from "@/lib/features/audit/signing/format";
import { machine, measureCommand, runScript, scratchFolder } from "./common/harness";
import type { CommandMeasure } from "./common/timed-command";

const SMALL = 100_000;
const LARGE = 1_000_000;
const MAX_MEMORY_BYTES = 300e6;

const folder = scratchFolder();

function measure(count: number): CommandMeasure<Verification> {
  const file = join(folder, `${count}.jsonl`);
  // In another process, since a child's peak memory starts at its parent's.
  runScript("long-export.ts", file, String(count));
  const measured = measureCommand<Verification>(`${file}.data`, "audit", "verify", file, "--key", `${file}.pem`);
  if (measured.result.checked !== count) throw new Error(`Checked ${measured.result.checked} events of ${count}.`);
  const [fileMb, peakMb] = [statSync(file).size, measured.peakBytes].map((bytes) => Math.round(bytes / 1e6));
  console.log(`${count} events, a file of ${fileMb} MB: ${measured.seconds.toFixed(1)} s, ${peakMb} MB at peak`);
  return measured;
}

console.log(machine());
const [small, large] = [measure(SMALL), measure(LARGE)];
const [time, memory] = [large.seconds / small.seconds, large.peakBytes / small.peakBytes];
console.log(`Time ratio: ${time.toFixed(1)}. Memory ratio: ${memory.toFixed(2)}.`);
const holds = large.peakBytes < MAX_MEMORY_BYTES;
console.log(`${holds ? "Under" : "OVER"} the limit of ${MAX_MEMORY_BYTES / 1e6} MB`);
if (!holds) process.exitCode = 1;
