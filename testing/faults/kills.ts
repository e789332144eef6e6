import { setTimeout as sleep } from "node:timers/promises";
import { checkDatabase } from "@/db/checks/doctor";
import { loadDecisionRecord } from "@/db/decision-record";
import { openDatabase } from "@/db/open";
import type { Decision, Snapshot } from "@/lib/core/messages/decisions";
import { createPaperExchange } from "@/lib/venues/paper";
import { clientOf, type Reply, type TestClient } from "../doors/api-client";
import type { FakeAlpaca } from "../fakes/alpaca/fake-alpaca";
import { doubledAtExchange, misfitStops } from "./exchange-orders";
import type { Program, ServerProcess } from "./program";
import { type Site, SYMBOL } from "./site";

interface Inspection {
  venueOrders: number;
  /** Acknowledged decisions that are missing, or no longer say what the agent was told. */
  lost: string[];
  /** Orders that were sent twice, and accounts whose venue holds more or fewer orders or shares than the record. */
  doubled: string[];
  /** Positions at an exchange whose stops are for more or less than is held. */
  misfits: string[];
  /** What `doctor` finds. */
  damage: string[];
}

/** Counts what was sent, not what was taken: the broker's own refusal of a repeated id must not hide a second send. */
function sentTwice(fake: FakeAlpaca): string[] {
  const ids = fake
    .requests()
    .filter(({ method, path }) => method === "POST" && path === "/v2/orders")
    .map(({ body }) => (body as { client_order_id: string }).client_order_id);
  return ids.filter((id, index) => ids.indexOf(id) < index).map((id) => `${id} was sent twice`);
}

/** Holds the database against what the agents were told and what the venues did. No order may still be in doubt. */
export async function inspect(site: Site, acknowledged: Iterable<Decision>): Promise<Inspection> {
  const db = await openDatabase(site.database);
  const paper = createPaperExchange(db, { nowMs: Date.now });
  const found: Inspection = { venueOrders: 0, lost: [], doubled: [], misfits: [], damage: [] };
  try {
    for (const { id, verdict, order } of acknowledged) {
      const record = await loadDecisionRecord(db, id);
      const fillIsKept = order?.status !== "filled" || record?.order?.status === "filled";
      if (record?.judged.verdict !== verdict || !fillIsKept) found.lost.push(id);
    }
    for (const account of site.accounts) {
      const exchange = site.exchanges.get(account);
      if (exchange) {
        found.doubled.push(...(await doubledAtExchange(db, account, exchange)));
        found.misfits.push(...misfitStops(account, exchange));
        found.venueOrders += exchange.orders().length;
        continue;
      }
      const fake = site.brokers.get(account);
      const { orders, positions } = fake
        ? { orders: fake.orders().length, positions: fake.positions() }
        : await paper.ledger(account);
      const shares = Number(positions[SYMBOL] ?? 0);
      const filled = (await db.all("SELECT 1 FROM orders WHERE account = ? AND status = 'filled'", [account])).length;
      if (orders !== filled || shares !== filled) {
        found.doubled.push(
          `${account}: ${filled} filled orders on record, but ${orders} orders and ${shares} shares at the venue`,
        );
      }
      if (fake) found.doubled.push(...sentTwice(fake));
      found.venueOrders += orders;
    }
    found.damage = (await checkDatabase(db)).problems.map((problem) => JSON.stringify(problem));
    return found;
  } finally {
    db.close();
  }
}

/** One agent for each account, buying a share at a time. Each remembers what it was told, and repeats what got no answer. */
export class Agents {
  /** The last answer about each decision. */
  readonly acknowledged = new Map<string, Decision>();
  /** By account. */
  readonly unanswered = new Map<string, object>();
  /** Repeats of an unanswered proposal that the server turned out to have stored. */
  foundStored = 0;
  private requests = 0;
  private client: TestClient | null = null;

  constructor(private readonly site: Site) {}

  connect(origin: string): TestClient {
    this.client = clientOf(origin, this.site.agentKey);
    return this.client;
  }

  /** At an exchange each entry has legs, and an agent that holds a few closes some or all of them. */
  private actionFor(account: string): object {
    const buy = { type: "order", symbol: SYMBOL, side: "buy", qty: 1 };
    const exchange = this.site.exchanges.get(account);
    if (!exchange) return buy;
    const symbol = exchange.symbolOf(SYMBOL);
    if (Number(exchange.positions()[symbol] ?? 0) < 2.5) return { ...buy, symbol, stopLoss: 95, takeProfit: 110 };
    return { type: "close", symbol, ...(this.requests % 2 === 0 && { qty: 1 }) };
  }

  /** Rejects if the connection fails. */
  async buy(account: string, requestId = `r${++this.requests}`): Promise<Reply<Decision>> {
    if (!this.client) throw new Error("The agents have no server.");
    if (!this.unanswered.has(account)) {
      const snapshot = await this.client.post("/snapshots", { account });
      if (snapshot.status !== 200) return snapshot;
      const action = this.actionFor(account);
      this.unanswered.set(account, { account, snapshotId: snapshot.body.id, requestId, action });
    }
    const reply = await this.client.post("/decisions", this.unanswered.get(account));
    if (reply.status !== 200) return reply;
    this.unanswered.delete(account);
    this.acknowledged.set(reply.body.id, reply.body);
    if (reply.body.replayed) this.foundStored++;
    return reply;
  }
}

interface KillReport extends Inspection {
  kills: number;
  acknowledged: number;
  /** Proposals that were on their way at a kill, and how many of them had been stored. */
  interrupted: number;
  foundStored: number;
}

const ACCOUNTS_AT_ONCE = 12;
const MAX_ANSWERS = 60;
const MAX_DELAY_MS = 30;
const PAUSE_MS = 250;
const RECOVERY_LIMIT_MS = 90_000;
const MAX_EXTRA_KILLS = 4;

/** The kill follows a number of answers, not a time, so that it meets a server at work on any machine. */
async function loadAndKill(site: Site, accounts: string[], agents: Agents, server: ServerProcess): Promise<void> {
  let answersLeft = Math.random() * MAX_ANSWERS;
  let killing: Promise<void> | undefined;
  let killed = false;
  const trade = async (account: string): Promise<void> => {
    while (!killed) {
      const reply = await agents.buy(account).catch((error: unknown) => {
        if (!killed) throw error;
      });
      if (reply && reply.status !== 200) throw new Error(`The server answered ${reply.status}: ${reply.body.error?.message}`);
      // A new server needs some seconds to reach an exchange, and a kill before then would meet no order.
      if (site.exchanges.has(account) && !reply?.body.order) {
        await sleep(PAUSE_MS);
        continue;
      }
      if (--answersLeft > 0) continue;
      killing ??= sleep(Math.random() * MAX_DELAY_MS).then(() => {
        killed = true;
        return server.kill();
      });
    }
  };
  await Promise.all(accounts.map(trade));
  await killing;
}

/** An order that a kill left unsent stays in doubt until its claim and the grace period have run out. */
async function awaitRecovery(site: Site, client: TestClient, agents: Agents, account: string): Promise<void> {
  const exchange = site.exchanges.get(account);
  for (const deadline = Date.now() + RECOVERY_LIMIT_MS; Date.now() < deadline; await sleep(1000)) {
    if (agents.unanswered.has(account)) await agents.buy(account);
    const { body } = await client.post<Snapshot>("/snapshots", { account });
    if (body.status !== "ready" || agents.unanswered.has(account)) continue;
    if (!exchange && body.available === body.cash) return;
    const isLastTry = Date.now() > deadline - RECOVERY_LIMIT_MS / 10;
    if (exchange && body.unresolved === 0 && (isLastTry || misfitStops(account, exchange).length === 0)) return;
  }
  throw new Error(`${account} had not recovered ${RECOVERY_LIMIT_MS / 1000} s after the last kill.`);
}

/**
 * Starts the server, loads it and kills it, `kills` times over one database. A kill can fall between proposals, so a short run
 * goes on until one has cut a proposal off.
 */
export async function killUnderLoad(
  program: Program,
  site: Site,
  kills: number,
  onKill?: (done: number) => void,
): Promise<KillReport> {
  const agents = new Agents(site);
  let [done, interrupted] = [0, 0];
  while (done < kills || (interrupted === 0 && done < kills + MAX_EXTRA_KILLS)) {
    done += 1;
    const server = await program.serve(site.env);
    agents.connect(server.origin);
    // Accounts take turns, since one with an order in doubt sends nothing until the doubt ends.
    const groups = Math.ceil(site.accounts.length / ACCOUNTS_AT_ONCE);
    const accounts = site.accounts.filter((_, index) => index % groups === done % groups);
    await loadAndKill(site, accounts, agents, server);
    interrupted += accounts.filter((account) => agents.unanswered.has(account)).length;
    onKill?.(done);
  }
  const server = await program.serve(site.env);
  const client = agents.connect(server.origin);
  await Promise.all(site.accounts.map((account) => awaitRecovery(site, client, agents, account)));
  await server.kill();
  const { acknowledged, foundStored } = agents;
  return {
    kills: done,
    acknowledged: acknowledged.size,
    interrupted,
    foundStored,
    ...(await inspect(site, acknowledged.values())),
  };
}
