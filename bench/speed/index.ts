import { fork } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { COMMAND_LINE } from "@/lib/core/actor";
import { mandateSchema } from "@/lib/core/rules";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { addKey } from "@/lib/features/access/keys";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { writeBundle } from "@/scripts/bundle.mjs";
import { makeBundleDir } from "@/testing/support/test-bundle";
import { printRow, scratchFolder } from "../common/harness";
import { Caller, call } from "./caller";
import { againstFloor, besideLoad, oldAgainstYoung, type Pair } from "./measure";

export const SPEED_PARTS = ["one", "many", "age", "beside"];

interface Server {
  origin: string;
  stop(): Promise<void>;
}

/** The server inherits no setting, so it can reach no broker and no database but the one in `dataDir`. */
async function launch(bundle: string, name: "floor" | "gate", dataDir: string, profileDir?: string): Promise<Server> {
  const child = fork(join(bundle, `${name}.js`), {
    execArgv: profileDir ? ["--cpu-prof", `--cpu-prof-dir=${profileDir}`] : [],
    env: { NODE_ENV: "production", COUNTERSIGN_DATA: dataDir, COUNTERSIGN_RATE_LIMIT: "1000000", COUNTERSIGN_LOG_LEVEL: "warn" },
  });
  const exited = once(child, "exit");
  const [origin] = await Promise.race([once(child, "message"), exited]);
  if (typeof origin !== "string") throw new Error(`The ${name} server ended before it listened.`);
  return {
    origin,
    async stop() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}

const SYMBOLS = ["ACME", "BOLT", "CORE"];
const MANDATE = mandateSchema.parse({
  symbols: SYMBOLS,
  maxOrderNotional: "5000",
  maxPositionNotional: "20000",
  maxConcentrationPct: "25",
  maxOpenOrders: 10,
  maxDailyLoss: "50000",
  maxDrawdown: "80000",
  maxPriceMoveBps: "50",
});

async function openAccounts(dataDir: string, accounts: string[]): Promise<{ agent: string; analyst: string }> {
  const { desk, clock, close } = await openRuntime(readConfig({ COUNTERSIGN_DATA: dataDir }), { NODE_ENV: "production" });
  await desk.paper.setQuotes(SYMBOLS.map((symbol) => ({ symbol, bid: "99.99", ask: "100.01" })));
  for (const id of accounts) await openAccount(desk, COMMAND_LINE, { venue: "paper", id, cash: "1000000", mandate: MANDATE });
  const writer = { store: desk.store, clock };
  const agent = await addKey(writer, COMMAND_LINE, { role: "agent", accounts });
  const analyst = await addKey(writer, COMMAND_LINE, { role: "analyst" });
  await close();
  return { agent: agent.key, analyst: analyst.key };
}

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
    const keys = await openAccounts(dataDir, ["one", "old", "young", ...CROWD]);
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
