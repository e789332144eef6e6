import type { Envelope } from "@/lib/core/events/events";
import type { RoundTrip, TradeOrigin } from "@/lib/core/trade";
import type { RawStatement } from "../drivers/driver";
import { historyChunks, historyImports, tradeOpenings, trades } from "../schema";
import { insert, update, type View } from "./view";

/** More than any one event holds. */
export const KEYS_PER_EVENT = 10_000;

interface Place extends Pick<Envelope, "seq" | "account"> {
  origin: TradeOrigin;
  importId: string | null;
}

const LINK_TO_OPENING = `UPDATE trades SET (decision_id, stop, strategy) = (
    SELECT o.decision_id, o.stop, (SELECT strategy FROM decisions WHERE id = o.decision_id)
    FROM trade_openings o WHERE o.account = trades.account AND o.symbol = trades.symbol AND o.at = ?)
  WHERE key = ?`;

const LINK_AS_BEFORE = `UPDATE trades SET (decision_id, stop, strategy) = (
    SELECT t.decision_id, t.stop, t.strategy FROM trades t
    WHERE t.account = trades.account AND t.id = trades.id AND t.key < trades.key ORDER BY t.key DESC LIMIT 1)
  WHERE key = ?`;

const isLoss = ({ r, net }: RoundTrip): boolean => (r === null ? net.startsWith("-") : r < 0);

function tradeRow({ seq, account, origin, importId }: Place, trade: RoundTrip, index = 0): RawStatement {
  const { id, symbol, strategy, currency, closedAt } = trade;
  const figures = { symbol, strategy, currency, closedAt, loss: Number(isLoss(trade)), body: JSON.stringify(trade) };
  return insert(trades, { key: seq * KEYS_PER_EVENT + index, seq, importId, account, id, origin, ...figures });
}

export const tradesView: View = {
  name: "trades",
  version: 1,
  tables: [historyImports, historyChunks, trades, tradeOpenings],
  projection: {
    "history.chunk": ({
      seq,
      account,
      body: { importId, origin, trades: closed = [], withdrawn = [], fills, splits, beliefs, plans },
    }) => [
      ...(fills || splits || beliefs || plans ? [insert(historyChunks, { seq, importId })] : []),
      ...closed.map((trade, index) => tradeRow({ seq, account, origin, importId }, trade, index)),
      ...withdrawn.map((id, index) =>
        insert(trades, { key: seq * KEYS_PER_EVENT + closed.length + index, seq, importId, account, id, origin }),
      ),
    ],
    "history.imported": ({ seq, account, body }) => [insert(historyImports, { seq, id: body.importId, account })],
    "trade.reported": ({ seq, account, body }) => [tradeRow({ seq, account, origin: "reported", importId: null }, body.trade)],
    "fill.booked": ({ seq, account, body: { fill, decisionId, trade, opened } }) => {
      const opening = { account, symbol: fill.symbol, at: fill.at, decisionId, stop: opened?.stopLoss };
      const closing = trade && [
        tradeRow({ seq, account, origin: "gate", importId: null }, trade),
        { sql: LINK_TO_OPENING, args: [trade.openedAt, seq * KEYS_PER_EVENT] },
      ];
      return [...(closing ?? []), ...(opened ? [insert(tradeOpenings, opening, "REPLACE")] : [])];
    },
    "fee.corrected": ({ seq, account, body: { trade } }) =>
      trade
        ? [
            tradeRow({ seq, account, origin: "gate", importId: null }, trade),
            { sql: LINK_AS_BEFORE, args: [seq * KEYS_PER_EVENT] },
          ]
        : [],
    // A stop from before a split cannot be compared with the prices after it.
    "split.booked": ({ account, body: { split, rescale } }) =>
      rescale === "nothing" ? [] : [update(tradeOpenings, { account, symbol: split.symbol }, { stop: null })],
  },
};
