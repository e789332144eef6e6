import { fork } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writeBundle } from "@/scripts/bundle.mjs";
import { makeBundleDir } from "@/testing/support/test-bundle";
import { printRow, scratchFolder } from "../common/harness";
import { Caller } from "./caller";
import type { Flood, Tally } from "./flooder";
import { msOf, quantile } from "./measure";
import { launch, openAccounts, type Server } from "./set-up";

const AT_ONCE = 100;
const MOST_TIMES_SLOWER = 3;
const MOST_BYTES = 500_000_000;
const BLOCKS = 3;
/** Lets the server finish the proposals that it took before the flood stopped. */
const SETTLE_MS = 10_000;
const MAX_PAUSE_MS = 20;
const FIGURES = [
  { name: "median", share: 0.5, hasTarget: true },
  { name: "95th percentile", share: 0.95, hasTarget: true },
  { name: "99th percentile", share: 0.99, hasTarget: false },
  { name: "slowest", share: 1, hasTarget: false },
];

type Times = Record<"Order" | "Halt", number[]>;

/** The pauses are random, so that the calls fall on the flood's work as those of an agent and an operator would. */
async function sample(server: Server, caller: Caller, forMs: number, into: Times): Promise<void> {
  const pause = (): Promise<void> => sleep(Math.random() * MAX_PAUSE_MS);
  for (const endMs = performance.now() + forMs; performance.now() < endMs; ) {
    const body = await caller.prepare("filled");
    await pause();
    into.Order.push(await msOf(() => caller.propose(body, "filled")));
    await pause();
    into.Halt.push(await msOf(() => server.ask("halt")));
    await server.ask("resume");
  }
}

async function during(bundle: string, flood: Flood, work: () => Promise<void>): Promise<Tally> {
  const child = fork(join(bundle, "flooder.js"), { execArgv: [], env: { NODE_ENV: "production" } });
  const exited = once(child, "exit");
  async function ask(message: object | string): Promise<unknown> {
    child.send(message);
    const [answer] = await Promise.race([once(child, "message"), exited]);
    if (!answer || typeof answer === "number") throw new Error("The flood ended before its time.");
    return answer;
  }
  try {
    await ask(flood);
    await work();
    return (await ask("stop")) as Tally;
  } finally {
    child.kill();
  }
}

function judge(name: string, measured: string, against: string, ratio: string, target: string, met: boolean): boolean {
  printRow(name, measured, against, ratio, target, met ? "met" : "NOT met");
  return met;
}

function printTimes(flooded: Times, usual: Times, isJudged: boolean): boolean[] {
  return (["Order", "Halt"] as const).flatMap((kind) =>
    FIGURES.flatMap(({ name, share, hasTarget }) => {
      const [floodedMs, usualMs] = [quantile(flooded[kind], share), quantile(usual[kind], share)];
      const ratio = floodedMs / usualMs;
      const label = `${kind}, ${name}${share === 1 ? ` of ${flooded[kind].length}` : ""}`;
      const cells = [label, `${floodedMs.toFixed(1)} ms`, `${usualMs.toFixed(1)} ms`, `${ratio.toFixed(2)}×`] as const;
      if (hasTarget && isJudged) return judge(...cells, `≤ ${MOST_TIMES_SLOWER}×`, ratio <= MOST_TIMES_SLOWER);
      printRow(...cells, "", "");
      return [];
    }),
  );
}

async function measure(bundle: string, promptBytes: number, blockMs: number): Promise<boolean> {
  const isLarge = promptBytes > 1_000_000;
  const dataDir = scratchFolder();
  const keys = await openAccounts(dataDir, ["flooded", "other", "halted"], {
    flood: { role: "agent", accounts: ["flooded"] },
    other: { role: "agent", accounts: ["other"] },
  });
  const server = await launch(bundle, "gate", dataDir);
  try {
    const caller = new Caller({ origin: server.origin, key: keys.other }, "other");
    const flood = { origin: server.origin, key: keys.flood, account: "flooded", promptBytes, atOnce: AT_ONCE };
    const [flooded, usual]: [Times, Times] = [
      { Order: [], Halt: [] },
      { Order: [], Halt: [] },
    ];
    const tallies: Tally[] = [];
    for (let cycle = 0; cycle < 200; cycle++) await caller.cycle();
    for (let block = 0; block < BLOCKS; block++) {
      if (block > 0) await sleep(SETTLE_MS);
      await sample(server, caller, blockMs, usual);
      tallies.push(await during(bundle, flood, () => sample(server, caller, blockMs, flooded)));
    }

    const counts = tallies.flatMap((tally) => Object.entries(tally));
    const countOf = (matches: RegExp): number => counts.reduce((sum, [status, n]) => sum + (matches.test(status) ? n : 0), 0);
    const [taken, refused, other] = [countOf(/200/), countOf(/429/), countOf(/^(?!200|429)/)];
    const peakBytes = await server.ask("peakBytes");
    console.log(
      `One key floods with ${AT_ONCE} proposals of ${isLarge ? "5 MB" : "1 KB"} at once, for ${(BLOCKS * blockMs) / 1000} s.`,
    );
    console.log(`${taken} were taken, ${refused} were refused with 429, and ${other} had another answer or none.\n`);
    printRow("Measure", "In the flood", "Usual", "Ratio", "Target", "Result");
    printRow(...Array<string>(6).fill("---"));
    const wasReal = tallies.every((tally) => (tally[200] ?? 0) > 0) && taken + refused >= 2 * AT_ONCE;
    const results = [
      ...printTimes(flooded, usual, isLarge),
      judge(
        "Peak resident memory",
        `${Math.round(peakBytes / 1e6)} MB`,
        "",
        "",
        `< ${MOST_BYTES / 1e6} MB`,
        peakBytes < MOST_BYTES,
      ),
      judge("Proposals answered", String(taken + refused), "", "", `≥ ${2 * AT_ONCE}, some taken in each block`, wasReal),
    ];
    console.log();
    return results.every(Boolean);
  } finally {
    await server.stop();
  }
}

/** Prints what one key's flood does to another account's order and to a halt. False if a target was missed. */
export async function benchFlood(small: boolean): Promise<boolean> {
  const bundle = await makeBundleDir();
  try {
    await writeBundle(bundle, { gate: "bench/speed/gate-server.ts", flooder: "bench/speed/flooder.ts" });
    const blockMs = small ? 5000 : 15_000;
    return [await measure(bundle, 5_000_000, blockMs), await measure(bundle, 1000, blockMs / 3)].every(Boolean);
  } finally {
    rmSync(bundle, { recursive: true, force: true });
  }
}
