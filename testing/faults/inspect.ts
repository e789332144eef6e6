import { loadDecisionRecord } from "@/db/decision-record";
import { checkDatabase } from "@/db/doctor";
import { openDatabase } from "@/db/open";
import type { Decision } from "@/lib/core/messages/decisions";
import { createPaperExchange } from "@/lib/venues/paper";
import type { FakeAlpaca } from "../fakes/alpaca/fake-alpaca";
import { type Site, SYMBOL } from "./site";

export interface Inspection {
  venueOrders: number;
  /** Acknowledged decisions that are missing, or no longer say what the agent was told. */
  lost: string[];
  /** Orders that were sent twice, and accounts whose venue holds more or fewer orders or shares than the record. */
  doubled: string[];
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
  const found: Inspection = { venueOrders: 0, lost: [], doubled: [], damage: [] };
  try {
    for (const { id, verdict, order } of acknowledged) {
      const record = await loadDecisionRecord(db, id);
      const fillIsKept = order?.status !== "filled" || record?.order?.status === "filled";
      if (record?.judged.verdict !== verdict || !fillIsKept) found.lost.push(id);
    }
    for (const account of site.accounts) {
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
