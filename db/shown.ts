import { and, eq } from "drizzle-orm";
import { recordOf } from "@/lib/core/records";
import type { Shown, ShownQuote, ShownValue } from "@/lib/core/state/as-shown";
import type { Database } from "./database";
import { among } from "./filters";
import { shownValues } from "./schema";
import { quoteSubject } from "./views/shown";

/** The latest cash and positions that the agent was shown, however old, and its latest quotes of these symbols. */
export async function loadShown(db: Database, account: string, agent: string, symbols: readonly string[]): Promise<Shown> {
  const subjects = among(shownValues.subject, ["cash", "positions", ...symbols.map(quoteSubject)]);
  const rows = await db.orm
    .select()
    .from(shownValues)
    .where(and(eq(shownValues.account, account), eq(shownValues.agent, agent), subjects));
  const bySubject = new Map(rows.map((row) => [row.subject, row]));
  const shownValue = <Value>(subject: string): ShownValue<Value> | undefined => {
    const row = bySubject.get(subject);
    return row && { seq: row.seq, at: row.at, value: JSON.parse(row.value) as Value };
  };
  return {
    cash: shownValue("cash"),
    positions: shownValue("positions"),
    quotes: recordOf(symbols, (symbol) => shownValue<ShownQuote>(quoteSubject(symbol))),
  };
}
