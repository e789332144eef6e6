import type { IsoTime } from "@/lib/core/time";
import { MAX_STATEMENT_FILLS, type VenueStatement, withinLimit } from "../common/statement";
import type { Change } from "./change";

const FILLS = `SELECT body FROM feed_activity
  WHERE account = ? AND body ->> '$.kind' = 'fill' AND body ->> '$.at' >= ? ORDER BY seq LIMIT ?`;

/** Every fill that the feed has pushed, and the open orders of its last push. */
export async function feedStatement({ db, account, board }: Change, from: IsoTime): Promise<VenueStatement> {
  if (!board.book) throw new Error("The feed has not pushed its open orders.");
  const fills = withinLimit(await db.all<{ body: string }>(FILLS, [account, from, MAX_STATEMENT_FILLS + 1]), from);
  return { orders: board.book.orders, fills: fills.map(({ body }) => JSON.parse(body)) };
}
