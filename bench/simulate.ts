import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { loadSimulator, SAFEGUARDS, type Safeguard } from "@/testing/simulator/bundle";
import { VENUE_NAMES, type VenueName } from "@/testing/simulator/model/script";

const PROGRESS_EVERY = 50;
const STEPS = 500;
/** Each of these makes several calls at once. */
const GROUP_STEPS = 150;

function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Expected a whole number above 0.");
  return Number(text);
}

const options = new Command("npm run simulate --")
  .addOption(new Option("--venue <name...>", "where the account is held").choices(VENUE_NAMES).default(VENUE_NAMES, "all"))
  .option("--margin", "on paper and behind the feed, trade contracts on margin")
  .addOption(new Option("--group", "several paper accounts in groups, behind two gates").conflicts(["venue", "margin"]))
  .option("--seeds <n>", "how many seeds at each venue", count, 300)
  .option("--from <seed>", "the first seed", count, 1)
  .option("--steps <n>", `steps in each (default: ${STEPS}, or ${GROUP_STEPS} with --group)`, count)
  .option("--keep-going", "list every failing seed, and shrink none")
  .option("--play <file>", "play a shrunk run again, and print its trace")
  .addOption(new Option("--without <safeguard>", "take one safeguard out").choices(Object.keys(SAFEGUARDS)))
  .parse()
  .opts<{
    venue: VenueName[];
    seeds: number;
    from: number;
    steps?: number;
    group?: true;
    without?: Safeguard;
    margin?: true;
    keepGoing?: true;
    play?: string;
  }>();

const { simulate, play, shrink, scenarioText, readRuns, traceOf, group } = await loadSimulator(options.without);
const { from, seeds, steps = options.group ? GROUP_STEPS : STEPS } = options;

interface Result {
  played: readonly unknown[];
  violation: { invariant: string; detail: string } | null;
  reached: Record<string, number>;
}

/** One column of the table: a venue, or the group. */
interface Mode<Run extends Result> {
  name: string;
  simulate(seed: number): Promise<Run>;
  shrink(failing: Run): Promise<Run>;
  textOf(title: string, run: Run): string;
}

/** By path, then by mode. */
const reached: Record<string, Record<string, number>> = {};

function report(name: string, { played, violation }: Result): void {
  if (violation) process.exitCode = 1;
  console.log(violation ? `${name}, step ${played.length}: ${violation.invariant}: ${violation.detail}.` : `${name} passes.`);
}

async function saveShrunk<Run extends Result>(mode: Mode<Run>, seed: number, failing: Run): Promise<void> {
  const smallest = await mode.shrink(failing);
  const file = join(mkdtempSync(join(tmpdir(), "countersign-simulation-")), `${mode.name}-${seed}.yaml`);
  writeFileSync(file, mode.textOf(`Seed ${seed}`, smallest));
  const flags = `${options.group ? "--group " : ""}--play ${file}`;
  console.log(`Shrunk to ${smallest.played.length} steps. See its trace with: npm run simulate -- ${flags}`);
}

async function runSeeds<Run extends Result>(mode: Mode<Run>): Promise<string> {
  const { name } = mode;
  const start = process.cpuUsage();
  let passed = 0;
  for (let seed = from; seed < from + seeds; seed++) {
    const run = await mode.simulate(seed);
    for (const [path, times] of Object.entries(run.reached))
      reached[path] = { ...reached[path], [name]: (reached[path]?.[name] ?? 0) + times };
    if (!run.violation) {
      if (++passed % PROGRESS_EVERY === 0) console.log(`${name}: ${passed} seeds have passed.`);
      continue;
    }
    report(`${name}: seed ${seed}`, run);
    if (options.keepGoing) continue;
    await saveShrunk(mode, seed, run);
    process.exit();
  }
  const { user, system } = process.cpuUsage(start);
  const each = ((user + system) / 1e6 / seeds).toFixed(2);
  return `${name}: ${passed} of ${seeds} seeds of ${steps} steps passed, at ${each} s of processor time a seed.`;
}

const runVenue = (name: VenueName): Promise<string> =>
  runSeeds({ name, simulate: (seed) => simulate(seed, steps, name, options.margin), shrink, textOf: scenarioText });

const runGroup = (): Promise<string> =>
  runSeeds({ name: "group", simulate: (seed) => group.simulate(seed, steps), shrink: group.shrink, textOf: group.runText });

if (options.play && options.group) {
  const saved = group.readRun(readFileSync(options.play, "utf8"));
  const run = await group.play(saved.opening, () => saved.steps.values());
  console.log(group.traceOf(run));
  report(saved.title, run);
} else if (options.play) {
  for (const { title, opening, turns } of readRuns(readFileSync(options.play, "utf8"))) {
    const run = await play(opening, () => turns);
    console.log(traceOf(run));
    report(title, run);
  }
} else {
  const summaries: string[] = [];
  if (options.group) summaries.push(await runGroup());
  else for (const venue of options.venue) summaries.push(await runVenue(venue));
  const rows = Object.entries(reached).sort(([a], [b]) => a.localeCompare(b));
  console.table(Object.fromEntries(rows), options.group ? ["group"] : options.venue);
  console.log(summaries.join("\n"));
}
