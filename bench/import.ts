// Imports 100,000 and 1,000,000 fills with the real command, each in a process of its own, and compares the two.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { runCli } from "@/lib/doors/cli/run";

const SMALL = 100_000;
const LARGE = 1_000_000;
const MAX_TIME_RATIO = 12;
const MAX_MEMORY_BYTES = 1e9;
const SYMBOLS = 50;
const FILLS_PER_TRADE = 4;
const ROWS_PER_WRITE = 10_000;

interface Measure {
  seconds: number;
  cpuSeconds: number;
  peakBytes: number;
  newFills: number;
  trades: number;
}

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

async function importOnce(file: string): Promise<void> {
  let out = "";
  const startMs = performance.now();
  const startCpu = process.cpuUsage();
  const status = await runCli(["import", file, "--json"], {
    env: { NODE_ENV: "production", COUNTERSIGN_DATA: `${file}.data` },
    writeOut: (text) => {
      out += text;
    },
    writeErr: () => undefined,
  });
  if (status !== 0) throw new Error(out);
  const { user, system } = process.cpuUsage(startCpu);
  const { newFills, trades } = JSON.parse(out) as Measure;
  const seconds = (performance.now() - startMs) / 1000;
  const peakBytes = process.resourceUsage().maxRSS * 1024;
  process.stdout.write(
    JSON.stringify({ seconds, cpuSeconds: (user + system) / 1e6, peakBytes, newFills, trades } satisfies Measure),
  );
}

function measure(file: string, label: string, expected: Pick<Measure, "newFills" | "trades">): Measure {
  const child = spawnSync(process.execPath, [...process.execArgv, ...process.argv.slice(1, 2), file], { encoding: "utf8" });
  if (child.status !== 0) throw new Error(child.stderr);
  const result = JSON.parse(child.stdout) as Measure;
  if (result.newFills !== expected.newFills || result.trades !== expected.trades)
    throw new Error(`Wrong figures: ${child.stdout}`);
  const { seconds, cpuSeconds, peakBytes } = result;
  process.stdout.write(
    `${label}: ${seconds.toFixed(1)} s (${cpuSeconds.toFixed(1)} s of CPU), ${Math.round(peakBytes / 1e6)} MB\n`,
  );
  return result;
}

function compare(): void {
  const folder = mkdtempSync(join(tmpdir(), "countersign-bench-"));
  const importNew = (count: number): Measure => {
    const file = join(folder, `${count}.csv`);
    writeFills(file, count);
    return measure(file, `${count} fills`, { newFills: count, trades: count / FILLS_PER_TRADE });
  };
  try {
    process.stdout.write(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}\n`);
    const small = importNew(SMALL);
    const large = importNew(LARGE);
    const ratio = large.seconds / small.seconds;
    process.stdout.write(`Time ratio: ${ratio.toFixed(1)} (limit ${MAX_TIME_RATIO})\n`);
    const again = measure(join(folder, `${LARGE}.csv`), `${LARGE} fills again`, { newFills: 0, trades: large.trades });
    if (ratio > MAX_TIME_RATIO || Math.max(large.peakBytes, again.peakBytes) >= MAX_MEMORY_BYTES) process.exitCode = 1;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const [, , childFile] = process.argv;
if (childFile) void importOnce(childFile);
else compare();
