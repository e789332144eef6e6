import { rmSync } from "node:fs";
import { writeBundle } from "@/scripts/bundle.mjs";
import { makeBundleDir } from "@/testing/support/test-bundle";
import { printRow, scratchFolder } from "../common/harness";
import { Caller, call } from "./caller";
import { againstFloor, besideLoad, oldAgainstYoung, type Pair } from "./measure";
import { launch, openAccounts, type Server } from "./set-up";

export const SPEED_PARTS = ["one", "many", "age", "beside"];

const CROWD = Array.from({ length: 64 }, (_, index) => `crowd-${index}`);
const FULL = { warmUp: 16, one: 1000, many: 40, age: 6000, beside: 1000 };
const SMALL = { warmUp: 4, one: 200, many: 8, age: 600, beside: 200 };

const verdict = (met: boolean): string => (met ? "met" : "NOT met");

function printTimes(name: string, { measured, base }: Pair, most: number): void {
  const ratio = measured / base;
  printRow(
    name,
    `${measured.toFixed(2)} ms`,
    `${base.toFixed(2)} ms`,
    `${ratio.toFixed(2)}×`,
    `≤ ${most}×`,
    verdict(ratio <= most),
  );
}

function printRates(name: string, { measured, base }: Pair, leastPercent: number): void {
  const rate = (roundMs: number): string => `${Math.round((CROWD.length * 1000) / roundMs)}/s`;
  const percent = (100 * base) / measured;
  printRow(name, rate(measured), rate(base), `${percent.toFixed(1)}%`, `≥ ${leastPercent}%`, verdict(percent >= leastPercent));
}

/** Prints a table of the gate's speed over HTTP. `profileDir` receives the server's CPU profile. */
export async function benchSpeed(parts: string[], small: boolean, profileDir?: string): Promise<void> {
  const size = small ? SMALL : FULL;
  const dataDir = scratchFolder();
  const bundle = await makeBundleDir();
  await writeBundle(bundle, { floor: "bench/speed/floor-server.ts", gate: "bench/speed/gate-server.ts" });
  const servers: Server[] = [];
  async function start(name: "floor" | "gate"): Promise<string> {
    const server = await launch(bundle, name, dataDir, name === "gate" ? profileDir : undefined);
    servers.push(server);
    return server.origin;
  }
  try {
    const accounts = ["one", "old", "young", ...CROWD];
    const keys = await openAccounts(dataDir, accounts, { agent: { role: "agent", accounts }, analyst: { role: "analyst" } });
    const gate = { origin: await start("gate"), key: keys.agent };
    const floor = { origin: await start("floor"), key: keys.agent };
    const one = new Caller(gate, "one");
    const crowd = CROWD.map((account) => new Caller(gate, account));
    await againstFloor(crowd, floor, "filled", size.warmUp);

    printRow("Measure", "Measured", "Against", "Ratio", "Target", "Result");
    printRow(...Array<string>(6).fill("---"));
    for (const outcome of ["filled", "rejected"] as const) {
      if (parts.includes("one"))
        printTimes(`One caller, order ${outcome}`, await againstFloor([one], floor, outcome, size.one), 3);
      if (parts.includes("many"))
        printRates(`64 accounts, order ${outcome}`, await againstFloor(crowd, floor, outcome, size.many), 25);
    }
    if (parts.includes("age")) {
      const pair = await oldAgainstYoung(new Caller(gate, "old"), new Caller(gate, "young"), size.age);
      printTimes(`Cycle ${size.age} against cycle 100`, pair, 1.2);
    }
    if (parts.includes("beside")) {
      const loads = { "an export": "/audit/export-jsonl?limit=2000", "a search": "/decisions?q=aver+narro&limit=200" };
      for (const [name, path] of Object.entries(loads)) {
        const load = (): Promise<unknown> => call({ ...gate, key: keys.analyst }, path);
        printTimes(`99th percentile beside ${name}`, await besideLoad(one, load, size.beside), 2);
      }
    }
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
    rmSync(bundle, { recursive: true, force: true });
  }
}
