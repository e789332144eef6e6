import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { COMMAND_LINE } from "@/lib/core/actor";
import { mandateSchema } from "@/lib/core/rules";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { addKey } from "@/lib/features/access/keys";
import { openAccount } from "@/lib/gate/accounts/open-account";

export interface Server {
  origin: string;
  /** Of the gate's server: to halt or resume the account `halted`, or for the most memory that it has had resident. */
  ask(request: "halt" | "resume" | "peakBytes"): Promise<number>;
  stop(): Promise<void>;
}

/** The server inherits no setting, so it can reach no broker and no database but the one in `dataDir`. */
export async function launch(bundle: string, name: "floor" | "gate", dataDir: string, profileDir?: string): Promise<Server> {
  const child = fork(join(bundle, `${name}.js`), {
    execArgv: profileDir ? ["--cpu-prof", `--cpu-prof-dir=${profileDir}`] : [],
    env: { NODE_ENV: "production", COUNTERSIGN_DATA: dataDir, COUNTERSIGN_RATE_LIMIT: "1000000", COUNTERSIGN_LOG_LEVEL: "warn" },
  });
  const exited = once(child, "exit");
  const [origin] = await Promise.race([once(child, "message"), exited]);
  if (typeof origin !== "string") throw new Error(`The ${name} server ended before it listened.`);
  return {
    origin,
    async ask(request) {
      child.send(request);
      const [answer] = await Promise.race([once(child, "message"), exited]);
      if (!child.connected) throw new Error(`The ${name} server ended.`);
      return answer;
    },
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

/** Opens paper accounts, and gives the secret of each key. */
export async function openAccounts<Name extends string>(
  dataDir: string,
  accounts: string[],
  keys: Record<Name, Parameters<typeof addKey>[2]>,
): Promise<Record<Name, string>> {
  const { desk, close } = await openRuntime(readConfig({ COUNTERSIGN_DATA: dataDir }), { NODE_ENV: "production" });
  await desk.paper.setQuotes(SYMBOLS.map((symbol) => ({ symbol, bid: "99.99", ask: "100.01" })));
  for (const id of accounts) await openAccount(desk, COMMAND_LINE, { venue: "paper", id, cash: "1000000", mandate: MANDATE });
  const secrets = {} as Record<Name, string>;
  for (const name in keys) secrets[name] = (await addKey(desk.gate, COMMAND_LINE, keys[name])).key;
  await close();
  return secrets;
}
