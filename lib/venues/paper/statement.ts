import type { Database } from "@/db/database";
import type { IsoTime } from "@/lib/core/time";
import { MAX_STATEMENT_FILLS, type VenueStatement, withinLimit } from "../common/statement";
import { type Books, type PaperOrder, venueOrderOf } from "./books";

const FILLS = `SELECT body -> '$.item' AS fill FROM paper_activity
  WHERE account = ? AND body ->> '$.item.kind' = 'fill' AND body ->> '$.item.at' >= ? ORDER BY seq LIMIT ?`;

/** The books as they are, whatever reads are set to show. Ended orders have no date, so their fills stand for them. */
export function paperStatement(db: Database, account: string, from: IsoTime): Promise<VenueStatement> {
  return db.readConsistently(async (reader) => {
    const fills = withinLimit(await reader.all<{ fill: string }>(FILLS, [account, from, MAX_STATEMENT_FILLS + 1]), from);
    const row = await reader.get<{ books: string }>("SELECT books FROM paper_accounts WHERE id = ?", [account]);
    if (!row) throw new Error(`The paper venue has no account ${account}.`);
    const working: PaperOrder[] = (JSON.parse(row.books) as Books).working;
    return { orders: working.map(venueOrderOf), fills: fills.map(({ fill }) => JSON.parse(fill)) };
  });
}
