import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { backupDatabase } from "@/db/backup";
import { COMMAND_LINE } from "@/lib/core/actor";
import { type MandateInput, mandateSchema } from "@/lib/core/rules";
import { addKey } from "@/lib/features/access/keys";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { type FakeAlpaca, startFakeAlpaca } from "../fakes/alpaca/fake-alpaca";

export const SYMBOL = "ACME";
const CASH = "100000000";

export type Site = Awaited<ReturnType<typeof openSite>>;

interface SitePlan {
  paper: number;
  alpaca: number;
  mandate?: Partial<MandateInput>;
}

const named = (prefix: string, count: number): string[] => Array.from({ length: count }, (_, index) => `${prefix}-${index + 1}`);

/** A data directory to break. Its fake brokers live in this process, so they outlast any server. */
export async function openSite(plan: SitePlan) {
  const dir = await mkdtemp(join(tmpdir(), "countersign-faults-"));
  const clock = { nowMs: Date.now };
  const mandate = mandateSchema.parse({ symbols: [SYMBOL], duplicateWindowSeconds: 0, settleGraceSeconds: 1, ...plan.mandate });
  const desk = await openDesk({ location: join(dir, "seed.db"), clock, env: {}, publicUrl: () => "http://127.0.0.1" });
  await desk.paper.setQuote({ symbol: SYMBOL, bid: "100", ask: "100" });
  for (const id of named("paper", plan.paper)) {
    await openAccount(desk, COMMAND_LINE, { venue: "paper", id, cash: CASH, mandate });
  }
  const brokers = new Map<string, FakeAlpaca>();
  for (const id of named("alpaca", plan.alpaca)) {
    const fake = await startFakeAlpaca({ accountId: `PA${brokers.size}`, cash: CASH });
    fake.controls.rateLimit(1_000_000);
    brokers.set(id, fake);
    const envFile = join(dir, `${id}.env`);
    const lines = Object.entries(fake.env).map(([name, value]) => `${name}=${value}\n`);
    await writeFile(envFile, lines);
    await openAccount(desk, COMMAND_LINE, { venue: "alpaca", id, mandate, accountId: fake.accountId, envFile });
  }
  const accounts = await desk.store.accountIds();
  const { key } = await addKey({ store: desk.store, clock }, COMMAND_LINE, { role: "agent", accounts });

  // A copy that this process has never opened: a second connection would spare the server its recovery after a kill.
  const dataDir = join(dir, "data");
  await mkdir(dataDir);
  const { file } = await backupDatabase(desk.db, join(dataDir, "countersign.db"));
  await desk.close();
  return {
    dir,
    database: file,
    env: { NODE_ENV: "production", COUNTERSIGN_DATA: dataDir, COUNTERSIGN_RATE_LIMIT: "100000" } satisfies NodeJS.ProcessEnv,
    agentKey: key,
    accounts,
    /** By account. The other accounts are at the paper venue. */
    brokers,
    async close() {
      await Promise.all([...brokers.values()].map((fake) => fake.close()));
      await rm(dir, { recursive: true, force: true });
    },
  };
}
