// Verifies exports of 100,000 and 1,000,000 events with the real command, each in a process of its own.
import { spawnSync } from "node:child_process";
import { createWriteStream, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { runCli } from "@/lib/doors/cli/run";
import type { Verification } from "@/lib/features/audit/signing/format";

const SMALL = 100_000;
const LARGE = 1_000_000;
const MAX_MEMORY_BYTES = 300e6;

interface Measure {
  seconds: number;
  peakBytes: number;
  checked: number;
}

async function writeOnce(file: string, count: number): Promise<void> {
  const [{ generateSigningKey }, { asJsonLines }, { longExport }] = await Promise.all([
    import("@/lib/features/audit/signing/checkpoint"),
    import("@/lib/features/audit/export/export"),
    import("./long-export"),
  ]);
  const key = generateSigningKey();
  writeFileSync(`${file}.pem`, key.publicKey);
  await pipeline(asJsonLines(longExport(count, key, `${file}.db`)), createWriteStream(file));
}

async function verifyOnce(file: string): Promise<void> {
  let out = "";
  const keep = (text: string): void => {
    out += text;
  };
  const startMs = performance.now();
  const status = await runCli(["audit", "verify", file, "--key", `${file}.pem`, "--json"], {
    env: { NODE_ENV: "production", COUNTERSIGN_DATA: `${file}.data` },
    writeOut: keep,
    writeErr: keep,
  });
  if (status !== 0) throw new Error(out);
  const { checked } = JSON.parse(out) as Verification;
  const seconds = (performance.now() - startMs) / 1000;
  process.stdout.write(JSON.stringify({ seconds, peakBytes: process.resourceUsage().maxRSS * 1024, checked } satisfies Measure));
}

function inChild(...args: string[]): string {
  const child = spawnSync(process.execPath, [...process.execArgv, ...process.argv.slice(1, 2), ...args], { encoding: "utf8" });
  if (child.status !== 0) throw new Error(child.stderr);
  return child.stdout;
}

function measure(folder: string, count: number): Measure {
  const file = join(folder, `${count}.jsonl`);
  inChild(file, String(count));
  const result = JSON.parse(inChild(file)) as Measure;
  if (result.checked !== count) throw new Error(`Checked ${result.checked} events of ${count}.`);
  const [fileMb, peakMb] = [statSync(file).size, result.peakBytes].map((bytes) => Math.round(bytes / 1e6));
  process.stdout.write(`${count} events, a file of ${fileMb} MB: ${result.seconds.toFixed(1)} s, ${peakMb} MB at peak\n`);
  return result;
}

function compare(): void {
  const folder = mkdtempSync(join(tmpdir(), "countersign-bench-"));
  try {
    process.stdout.write(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}\n`);
    const small = measure(folder, SMALL);
    const large = measure(folder, LARGE);
    const [time, memory] = [large.seconds / small.seconds, large.peakBytes / small.peakBytes];
    process.stdout.write(`Time ratio: ${time.toFixed(1)}. Memory ratio: ${memory.toFixed(2)}.\n`);
    const holds = large.peakBytes < MAX_MEMORY_BYTES;
    process.stdout.write(`${holds ? "Under" : "OVER"} the limit of ${MAX_MEMORY_BYTES / 1e6} MB\n`);
    if (!holds) process.exitCode = 1;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const [, , childFile, childCount] = process.argv;
if (!childFile) compare();
else if (childCount) void writeOnce(childFile, Number(childCount));
else void verifyOnce(childFile);
