import type { Envelope } from "@/lib/core/events/events";
import type { RoundTrip, TradeOrigin } from "@/lib/core/trade";
import type { Statement } from "../database";
import { insert, type Projection, update } from "./sql";

/** More than any one event holds. */
const KEYS_PER_EVENT = 10_000;

interface Place extends Pick<Envelope, "seq" | "account"> {
  origin: TradeOrigin;
  importId: string | null;
}

const INSERT_TRADE = `INSERT INTO trades (key, seq, import_id, account, id, origin, symbol, strategy, currency, closed_at, loss, body)
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;

const LINK_TO_OPENING = `UPDATE trades SET (decision_id, stop, strategy) = (
    SELECT o.decision_id, o.stop, (SELECT strategy FROM decisions WHERE id = o.decision_id)
    FROM trade_openings o WHERE o.account = trades.account AND o.symbol = trades.symbol AND o.at = ?)
  WHERE key = ?`;

const isLoss = ({ r, net }: RoundTrip): boolean => (r === null ? net.startsWith("-") : r < 0);

function tradeRow({ seq, account, origin, importId }: Place, trade: RoundTrip, index = 0): Statement {
  const { id, symbol, strategy = null, currency, closedAt } = trade;
  const figures = [symbol, strategy, currency, closedAt, Number(isLoss(trade)), JSON.stringify(trade)];
  return { sql: INSERT_TRADE, args: [seq * KEYS_PER_EVENT + index, seq, importId, account, id, origin, ...figures] };
}

export const tradesProjection: Projection = {
  "history.chunk": ({ seq, account, body: { importId, origin, trades = [], withdrawn = [], fills, splits, beliefs, plans } }) => [
    ...(fills || splits || beliefs || plans ? [insert("history_chunks", { seq, import_id: importId })] : []),
    ...trades.map((trade, index) => tradeRow({ seq, account, origin, importId }, trade, index)),
    ...withdrawn.map((id, index) =>
      insert("trades", { key: seq * KEYS_PER_EVENT + trades.length + index, seq, import_id: importId, account, id, origin }),
    ),
  ],
  "history.imported": ({ seq, account, body }) => [insert("history_imports", { seq, id: body.importId, account })],
  "trade.reported": ({ seq, account, body }) => [tradeRow({ seq, account, origin: "reported", importId: null }, body.trade)],
  "fill.booked": ({ seq, account, body: { fill, decisionId, trade, opened } }) => {
    const opening = { account, symbol: fill.symbol, at: fill.at, decision_id: decisionId, stop: opened?.stopLoss };
    const closing = trade && [
      tradeRow({ seq, account, origin: "gate", importId: null }, trade),
      { sql: LINK_TO_OPENING, args: [trade.openedAt, seq * KEYS_PER_EVENT] },
    ];
    return [...(closing ?? []), ...(opened ? [insert("trade_openings", opening, "REPLACE")] : [])];
  },
  // A stop from before a split cannot be compared with the prices after it.
  "split.booked": ({ account, body: { split, rescale } }) =>
    rescale === "nothing" ? [] : [update("trade_openings", { account, symbol: split.symbol }, { stop: null })],
};
