import { nameApprover } from "@/lib/core/actor";
import type { LogEvent } from "@/lib/core/events/events";
import { kindOf } from "@/lib/core/messages/activity";
import type { RoundTrip } from "@/lib/core/trade";
import type { RawStatement } from "../drivers/driver";
import { type FillFacts, legPrices, memberships, type TimelineFacts, timeline } from "../schema";
import { LEG_PRICES, nameLeg } from "./leg-prices";
import { insert, type Values, type View } from "./view";

type Columns = Partial<Pick<Values<typeof timeline>, "at" | "group" | "symbol" | "decisionId" | "author" | "note">>;

/** The author, note, group and decision are the event's own, where it has them. */
function row({ seq, account, body }: LogEvent, told: TimelineFacts, columns: Columns = {}): RawStatement[] {
  const { time: at, by: author, note, group, decisionId } = body as { time: string } & Partial<Record<string, string>>;
  return [insert(timeline, { seq, at, account, group, kind: kindOf(told.type), decisionId, author, note, ...told, ...columns })];
}

const tradeFacts = ({ id, net, feeEstimated }: RoundTrip): FillFacts["trade"] => ({ id, net, feeEstimated });

function fillRows(event: LogEvent<"fill.booked">): RawStatement[] {
  const { fill, external, history, trade } = event.body;
  const { id, at, symbol, side, qty, price, fee, feeInAsset, feeIn, feeEstimated, forced, legOf } = fill;
  const type = forced ? "liquidation" : legOf !== undefined ? "protective_leg" : external ? "outside_fill" : "order_fill";
  const effects = { history: history || undefined, trade: trade && tradeFacts(trade) };
  // Listed one by one, so that an event read back from the log gives the same text as when it was new.
  const paidIn = feeIn && { symbol: feeIn.symbol, qty: feeIn.qty };
  const facts = { id, side, qty, price, fee, feeInAsset, feeIn: paidIn, feeEstimated, ...effects };
  return [...row(event, { type, facts }, { at, symbol }), ...(type === "protective_leg" ? [nameLeg(event)] : [])];
}

const RESTATE_FEE = `UPDATE timeline
  SET facts = json_remove(json_set(facts, iif(facts ->> 'feeInAsset' IS NULL, '$.fee', '$.feeInAsset'), ?), '$.feeEstimated')
  WHERE seq = (SELECT seq FROM activities WHERE account = ? AND id = ?)`;

const RESTATE_TRADE = `UPDATE timeline SET facts = json_set(facts, '$.trade', json(?))
  WHERE account = ? AND kind IN ('fill', 'stop_out') AND at = ? AND facts ->> '$.trade.id' = ?`;

const END_STAYS = `UPDATE memberships SET left_seq = ?, left_at = ?
  WHERE group_name = ? AND left_seq IS NULL AND account NOT IN (SELECT value FROM json_each(?))`;

const BEGIN_STAYS = `INSERT INTO memberships (joined_seq, joined_at, group_name, account)
  SELECT ?1, ?2, ?3, value FROM json_each(?4)
  WHERE value NOT IN (SELECT account FROM memberships WHERE group_name = ?3 AND left_seq IS NULL)`;

function latched(event: LogEvent<"limit.latched" | "group.latched">): RawStatement[] {
  const { code, loss, limit } = event.body;
  return row(event, { type: "latched", facts: { code, loss, limit } });
}

const reopened = (event: LogEvent<"limit.reopened" | "group.reopened">): RawStatement[] =>
  row(event, { type: "reopened", facts: { code: event.body.code } });

const halted = (event: LogEvent<"halt.set" | "group.halted">): RawStatement[] =>
  row(event, { type: "halted", facts: { level: event.body.level } });

function margin(event: LogEvent<"margin.called" | "margin.eased">): RawStatement[] {
  const { equity, maintenance } = event.body;
  return row(event, { type: event.type === "margin.called" ? "margin_called" : "margin_eased", facts: { equity, maintenance } });
}

export const timelineView: View = {
  name: "timeline",
  version: 1,
  tables: [timeline, memberships, legPrices],
  projection: {
    ...LEG_PRICES,
    "fill.booked": fillRows,
    "fee.corrected": ({ account, body: { fill, trade } }) => [
      ...(fill ? [{ sql: RESTATE_FEE, args: [fill.fee, account, fill.id] }] : []),
      ...(trade ? [{ sql: RESTATE_TRADE, args: [JSON.stringify(tradeFacts(trade)), account, trade.closedAt, trade.id] }] : []),
    ],
    "cash.moved": (event) => {
      const { kind, at, symbol, amount, qty, label } = event.body.move;
      return row(event, { type: kind, facts: { amount, qty, label, history: event.body.history || undefined } }, { at, symbol });
    },
    "cash.adjusted": (event) =>
      row(event, { type: "unexplained_cash", facts: { amount: event.body.amount, takenAs: "transfer" } }),
    "cash.unexplained": (event) => {
      const { amount } = event.body;
      return row(event, { type: "unexplained_cash", facts: { amount, takenAs: amount.startsWith("-") ? "loss" : "transfer" } });
    },
    "cash.rebooked": (event) => {
      const { amount, as, endsBreaks } = event.body;
      return row(event, { type: "cash_rebooked", facts: { amount, as, endsBreaks } });
    },
    "split.booked": (event) => {
      const { split, rescale } = event.body;
      const facts = { ratio: split.ratio, history: rescale === "nothing" || undefined };
      const rows = row(event, { type: "split", facts }, { at: split.at, symbol: split.symbol });
      return [...rows, ...LEG_PRICES["split.booked"](event)];
    },
    "limit.latched": latched,
    "group.latched": latched,
    "limit.reopened": reopened,
    "group.reopened": reopened,
    "loss_close.began": (event) => {
      const { code, group } = event.body;
      return row(event, { type: "closing_began", facts: { code, group } }, { group: null });
    },
    "loss_close.finished": (event) => row(event, { type: "closing_finished", facts: {} }),
    "margin.called": margin,
    "margin.eased": margin,
    "break.recorded": (event) => {
      const { kind, symbol, ours, theirs } = event.body;
      return row(event, { type: "break_recorded", facts: { kind, ours, theirs } }, { symbol: symbol || null });
    },
    "break.acknowledged": (event) => row(event, { type: "break_acknowledged", facts: { breakSeq: event.body.breakSeq } }),
    "halt.set": halted,
    "group.halted": halted,
    "halt.lifted": (event) => row(event, { type: "resumed", facts: { resetsPeak: event.body.peakEquity !== null } }),
    "group.resumed": (event) => row(event, { type: "resumed", facts: { resetsPeak: event.body.book !== undefined } }),
    "hold.approved": (event) => row(event, { type: "first_approval", facts: {} }, { author: nameApprover(event.body) }),
    "hold.ended": (event) => {
      const { status, by, person, codes } = event.body;
      const facts = { second: person !== undefined || undefined, codes };
      return row(event, { type: status, facts }, { author: by && nameApprover({ by, person }) });
    },
    "mandate.set": (event) => row(event, { type: "mandate_set", facts: { version: event.body.version } }),
    "group.set": (event) => {
      const { time, group, accounts, version, currency } = event.body;
      const args = [event.seq, time, group, JSON.stringify(accounts)];
      return [
        ...row(event, { type: "group_set", facts: { version, currency } }),
        { sql: END_STAYS, args },
        { sql: BEGIN_STAYS, args },
      ];
    },
  },
};
