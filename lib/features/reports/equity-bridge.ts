import { and, desc, eq, gt, lt, lte } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { findEvents } from "@/db/log";
import { cashMoves, readings, type TimelineRow, timeline } from "@/db/schema";
import { STATED_FEE_LABEL } from "@/lib/core/account/estimated-fees";
import { type Decimal, type DecimalText, dec, sum, text, ZERO } from "@/lib/core/decimal";
import { mapValues } from "@/lib/core/records";
import type { Ends } from "./ends";
import { rowsDuring } from "./rows";
import type { Subject } from "./subject";

/**
 * What took equity from its opening to its closing figure. Each amount is what it added, so a fee is negative. The first four
 * and the result add up to the change, and the last four to the result.
 */
export interface EquityBridge {
  deposits: DecimalText;
  withdrawals: DecimalText;
  /** The equity of the members that joined, less that of those that left. */
  membership: DecimalText;
  /** Transfers that the gate took back or counted again, when it found that the venue's cash already held them. */
  corrections: DecimalText;
  /** What the rest of the result leaves: prices and fills. */
  trading: DecimalText;
  fees: DecimalText;
  charges: DecimalText;
  /** Falls of cash that counted as a loss. It is positive where one of an earlier period was explained. */
  unexplained: DecimalText;
  hasEstimatedFees: boolean;
}

interface Entry {
  seq: number;
  line: "deposits" | "withdrawals" | "fees" | "charges" | "unexplained";
  amount: Decimal;
}

const sideOf = (amount: DecimalText): Entry["line"] => (dec(amount).lt(0) ? "withdrawals" : "deposits");

/** Whatever explains a change has an entry of its own, so this takes the change out of the line that it was first put in. */
async function rebookingEntries(db: Reader, seq: number): Promise<Entry[]> {
  const [event] = await findEvents(db, { seqs: [seq], types: ["cash.rebooked"] });
  if (!event) return [];
  const { changeId, by } = event.body;
  const amount = dec(event.body.amount);
  const outOf = (line: Entry["line"]): Entry => ({ seq, line, amount: amount.neg() });
  if (by !== undefined) return [outOf("unexplained"), { seq, line: "withdrawals", amount }];
  if (amount.gt(0)) return [outOf("deposits")];
  const isChange = and(eq(cashMoves.account, event.account ?? ""), eq(cashMoves.changeId, changeId));
  return [outOf((await db.orm.select().from(cashMoves).where(isChange).get())?.markedBy ? "withdrawals" : "unexplained")];
}

/** Of a fee that was paid in another holding: the part that the ledger held. */
async function feesInHoldings(db: Reader, rows: readonly TimelineRow[]): Promise<Entry[]> {
  const seqs = rows.flatMap(({ seq, facts }) => ("feeIn" in facts && !facts.history ? seq : []));
  return (await findEvents(db, { seqs, types: ["fill.booked"] })).flatMap(({ seq, body: { feePaid } }) =>
    feePaid?.value ? { seq, line: "fees", amount: dec(feePaid.fromOutside).minus(feePaid.value) } : [],
  );
}

async function entriesOf(db: Reader, row: TimelineRow): Promise<Entry[]> {
  const entry = (line: Entry["line"], amount: Decimal | DecimalText): Entry[] => [{ seq: row.seq, line, amount: dec(amount) }];
  if ("history" in row.facts) return [];
  switch (row.type) {
    case "cash_rebooked":
      return rebookingEntries(db, row.seq);
    case "unexplained_cash":
      return entry(row.facts.takenAs === "loss" ? "unexplained" : sideOf(row.facts.amount), row.facts.amount);
    case "transfer":
      return entry(sideOf(row.facts.amount), row.facts.amount);
    case "charge":
      // A fee that the venue states later takes the place of a fill's estimate, and that fill's row now has it.
      return row.facts.label === STATED_FEE_LABEL ? [] : entry("charges", row.facts.amount);
    default: {
      if (!("price" in row.facts)) return [];
      const { fee, feeInAsset = "0", price } = row.facts;
      return entry("fees", dec(feeInAsset).times(price).plus(fee).neg());
    }
  }
}

/** Each change of members stores a reading. What neither the result nor a transfer explains of its step, the members brought. */
async function membershipOf(
  db: Reader,
  { series, stays }: Subject,
  { opening, closing }: Ends,
  transfers: Entry[],
): Promise<Decimal> {
  const changes = new Set(stays.flatMap(({ fromSeq, toSeq }) => [fromSeq, toSeq]));
  let brought = ZERO;
  for (const seq of [...changes].filter((each) => opening.seq < each && each <= closing.seq)) {
    const after = await db.orm.select().from(readings).where(eq(readings.seq, seq)).get();
    const before = await db.orm
      .select()
      .from(readings)
      .where(and(eq(readings.series, series), lte(readings.at, after?.at ?? ""), lt(readings.seq, seq)))
      .orderBy(desc(readings.at), desc(readings.seq))
      .limit(1)
      .get();
    if (!before || !after) continue;
    const paidIn = sum(transfers.filter((each) => before.seq < each.seq && each.seq < seq).map(({ amount }) => amount));
    const made = dec(after.result ?? 0).minus(before.result ?? 0);
    brought = brought.plus(after.equity).minus(before.equity).minus(made).minus(paidIn);
  }
  return brought;
}

/** A fill or a move of cash counts where it reached the equity: between the two readings, whatever date the venue gave it. */
export async function bridgeOf(db: Reader, subject: Subject, ends: Ends): Promise<EquityBridge> {
  const { opening, closing, result } = ends;
  const isBetween = and(gt(timeline.seq, opening.seq), lte(timeline.seq, closing.seq));
  const rows = await rowsDuring(db, subject.stays, ["fill", "stop_out", "charge", "transfer"], isBetween);
  const entries = await feesInHoldings(db, rows);
  for (const row of rows) entries.push(...(await entriesOf(db, row)));

  const totalOf = (wanted: Entry["line"]): Decimal => sum(entries.flatMap(({ line, amount }) => (line === wanted ? amount : [])));
  const [deposits, withdrawals] = [totalOf("deposits"), totalOf("withdrawals")];
  const [fees, charges, unexplained] = [totalOf("fees"), totalOf("charges"), totalOf("unexplained")];
  const transfers = entries.filter(({ line }) => line === "deposits" || line === "withdrawals");
  const membership = await membershipOf(db, subject, ends, transfers);
  const corrections = dec(closing.equity).minus(sum([opening.equity, result, deposits, withdrawals, membership]));
  const trading = dec(result).minus(sum([fees, charges, unexplained]));
  const amounts = { deposits, withdrawals, membership, corrections, trading, fees, charges, unexplained };
  return {
    ...(mapValues(amounts, text) as Record<keyof typeof amounts, DecimalText>),
    hasEstimatedFees: rows.some(({ facts }) => "feeEstimated" in facts),
  };
}
