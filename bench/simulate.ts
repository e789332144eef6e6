import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { loadSimulator, SAFEGUARDS, type Safeguard } from "@/testing/simulator/bundle";

const PROGRESS_EVERY = 50;

function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Expected a whole number above 0.");
  return Number(text);
}

const { seeds, from, steps, without, keepGoing } = new Command("npm run simulate --")
  .option("--seeds <n>", "how many seeds", count, 1000)
  .option("--from <seed>", "the first seed", count, 1)
  .option("--steps <n>", "steps in each", count, 500)
  .option("--keep-going", "list every failing seed, and shrink none")
  .addOption(new Option("--without <safeguard>", "take one safeguard out").choices(Object.keys(SAFEGUARDS)))
  .parse()
  .opts<{ seeds: number; from: number; steps: number; without?: Safeguard; keepGoing?: true }>();

const { simulate, shrink, scenarioText } = await loadSimulator(without);
const totals: Record<string, number> = {};
let passed = 0;

function add(name: string, amount = 1): void {
  totals[name] = (totals[name] ?? 0) + amount;
}

for (let seed = from; seed < from + seeds; seed++) {
  const run = await simulate(seed, steps);
  for (const [type, amount] of Object.entries(run.events)) add(type, amount);
  for (const { verdict, crashed } of run.played.flatMap(({ results }) => results))
    if (verdict || crashed) add(crashed ? "crashes" : `answered ${verdict}`);
  if (!run.violation) {
    if (++passed % PROGRESS_EVERY === 0) console.log(`${passed} seeds have passed.`);
    continue;
  }
  process.exitCode = 1;
  console.log(`Seed ${seed}, step ${run.played.length}: ${run.violation.invariant}: ${run.violation.detail}.`);
  if (keepGoing) continue;
  const smallest = await shrink(run);
  const file = join(mkdtempSync(join(tmpdir(), "countersign-simulation-")), `seed-${seed}.yaml`);
  writeFileSync(file, scenarioText(`Seed ${seed}`, smallest));
  console.log(`Shrunk to ${smallest.played.length} steps: ${file}`);
  process.exit();
}

console.table(Object.fromEntries(Object.entries(totals).sort(([a], [b]) => a.localeCompare(b))));
const { user, system } = process.cpuUsage();
console.log(`${passed} of ${seeds} seeds of ${steps} steps passed, in ${Math.round((user + system) / 1e6)} s of processor time.`);
