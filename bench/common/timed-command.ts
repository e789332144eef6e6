// Runs one real command on a data directory, and prints its result with the time and the memory that it took.
import { runCli } from "@/lib/doors/cli/run";

export interface CommandMeasure<Result> {
  seconds: number;
  cpuSeconds: number;
  peakBytes: number;
  result: Result;
}

const [dataDir, ...args] = process.argv.slice(2);
const out: string[] = [];
const [startMs, startCpu] = [performance.now(), process.cpuUsage()];
const env = { NODE_ENV: "production", COUNTERSIGN_DATA: dataDir } as const;
const status = await runCli([...args, "--json"], { env, writeOut: (text) => out.push(text), writeErr: () => {} });
if (status !== 0) throw new Error(out.join(""));
const { user, system } = process.cpuUsage(startCpu);
const times = { seconds: (performance.now() - startMs) / 1000, cpuSeconds: (user + system) / 1e6 };
console.log(JSON.stringify({ ...times, peakBytes: process.resourceUsage().maxRSS * 1024, result: JSON.parse(out.join("")) }));
