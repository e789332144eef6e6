import type { CashFacts, DecisionRow, FillFacts, FillType, TimelineFacts, TimelineRow } from "@/db/schema";
import { type DecimalText, dec, rounded } from "@/lib/core/decimal";
import type { TYPES_BY_KIND } from "@/lib/core/messages/activity";
import { RULES } from "@/lib/core/rules";
import type { BreakKind } from "@/lib/core/state/account-state";
import { BREAK_KIND_NAMES, explainBreak } from "@/lib/core/state/break-wording";
import { formatDecimal } from "@/lib/core/wording";
import type { HaltLevel } from "@/lib/core/world/world";

/** What a row's own facts leave out. */
export interface Setting {
  currency: string;
  /** The decision that it belongs to. */
  decision?: DecisionRow;
  /** The break that it acknowledges. */
  ofBreak?: { kind: BreakKind; symbol: string };
  /** For a group's event. `isWhole` says whether the viewer may learn its figures, and the names are those within reach. */
  group?: { isWhole: boolean; joined: string[]; left: string[]; changedLimits: string[] };
}

const MOST_NAMED = 10;
const ALREADY_HELD = "The venue's figures already held it when they were taken, so booking it changed nothing.";

/** To the cent, unless that would hide it. */
const money = (amount: DecimalText, currency: string): string =>
  `${formatDecimal(dec(amount).abs().lt(1) ? amount : rounded(dec(amount)), 2)} ${currency}`;
const size = (amount: DecimalText): DecimalText => amount.replace(/^-/, "");
const isFall = (amount: DecimalText): boolean => amount.startsWith("-");
const sentences = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(" ");

function listed(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more.toLocaleString("en-US")} more` : "");
}

const FILLERS: Record<FillType, string> = {
  order_fill: "The order",
  target: "The target",
  stop: "The stop",
  protective_leg: "A stop or target",
  outside_fill: "An order from outside the gate",
  liquidation: "The venue, against the owner's will,",
};

function tellFill(
  type: FillType,
  { side, qty, price, trade, history }: FillFacts,
  symbol: string | null,
  currency: string,
): string {
  const estimate = trade?.feeEstimated ? ", with an estimated fee" : "";
  return sentences(
    `${FILLERS[type]} ${side === "buy" ? "bought" : "sold"} ${formatDecimal(qty)} ${symbol} at ${formatDecimal(price, 2)}.`,
    trade && `That closed the trade, at a net of ${money(trade.net, currency)}${estimate}.`,
    history && ALREADY_HELD,
  );
}

function tellCash(type: "charge" | "transfer", facts: CashFacts, symbol: string | null, currency: string): string {
  const { amount, qty, label, history } = facts;
  const value = money(size(amount), currency);
  const moved = qty ? `${formatDecimal(size(qty))} ${symbol}, worth ${value},` : value;
  const verbs = type === "charge" ? ["charged", "credited"] : ["transferred out", "transferred in"];
  const on = symbol && !qty ? ` on ${symbol}` : "";
  return sentences(
    `${moved} was ${verbs[isFall(qty ?? amount) ? 0 : 1]}${on}${label ? ` (${label})` : ""}.`,
    history && ALREADY_HELD,
  );
}

const REBOOKED = {
  charge: "was booked again as a charge",
  transfer: "was booked again as a transfer",
  cancelled: "was cancelled by a later change or fill",
};

const HALTS: Record<HaltLevel, string> = {
  pause: "was paused: new entries are rejected.",
  full: "was halted: new entries are rejected, and open ones are cancelled.",
  flatten: "was told to flatten: it is halted, and every position is to be closed.",
};

type HoldRow = TimelineFacts & { type: (typeof TYPES_BY_KIND.approval)[number] };

function tellHold({ type, facts: { second, codes } }: HoldRow, decision: DecisionRow | undefined): string {
  const terms = decision?.side ? ` to ${decision.side} ${decision.symbol}` : "";
  const order = `The held order${terms}`;
  if (type === "first_approval") return `${order} got the first of two approvals.`;
  if (type === "approved") return second ? `${order} got its second approval.` : `${order} was approved.`;
  if (type === "declined") return `${order} was declined.`;
  if (type === "expired") return `${order} expired.`;
  if (type === "withdrawn") return `${order} was withdrawn by its agent.`;
  if (codes) return `${order} became void, because ${codes.map((code) => RULES[code].failure).join(" and ")}.`;
  return `${order} ${second ? "got its second approval" : "was approved"}, but failed its new check and was not sent.`;
}

function tellGroupChange(name: string | null, version: number, group: Setting["group"]): string {
  const { joined = [], left = [], changedLimits = [] } = group ?? {};
  return sentences(
    version === 1 ? `The group ${name} was made.` : `The group ${name} was changed, to version ${version}.`,
    joined.length > 0 && `Joined: ${listed(joined)}.`,
    left.length > 0 && `Left: ${listed(left)}.`,
    changedLimits.length > 0 && `${version === 1 ? "Set" : "Changed"}: ${listed(changedLimits)}.`,
  );
}

/** The row in plain words. It names no author and quotes no note, since not every viewer may see those. */
export function summaryOf(row: TimelineRow, { currency, decision, ofBreak, group }: Setting): string {
  const { symbol } = row;
  const subject = row.group === null ? "The account" : `The group ${row.group}`;
  switch (row.type) {
    case "order_fill":
    case "target":
    case "stop":
    case "protective_leg":
    case "outside_fill":
    case "liquidation":
      return tellFill(row.type, row.facts, symbol, currency);
    case "charge":
    case "transfer":
      return tellCash(row.type, row.facts, symbol, currency);
    case "unexplained_cash": {
      const { amount, takenAs } = row.facts;
      return `Cash ${isFall(amount) ? "fell" : "rose"} by ${money(size(amount), currency)} with no explanation, and that was taken as a ${takenAs}.`;
    }
    case "cash_rebooked": {
      const { amount, as, endsBreaks } = row.facts;
      const change = `${money(size(amount), currency)} of an unexplained ${isFall(amount) ? "fall" : "rise"} in cash`;
      return sentences(`${change} ${REBOOKED[as]}.`, endsBreaks && "That ended its break.");
    }
    case "split":
      return sentences(
        `${symbol} was split: each unit became ${formatDecimal(row.facts.ratio)}.`,
        row.facts.history && "The ledger already held it, so booking it changed nothing.",
      );
    case "latched": {
      const { code, loss, limit } = row.facts;
      const figures = `, with a loss of ${money(loss, currency)} against ${money(limit, currency)}`;
      return `${subject} reached its ${code.replace("_", " ")} limit${group?.isWhole === false ? "" : figures}. New entries are rejected.`;
    }
    case "reopened": {
      const why = group?.isWhole === false ? "" : ": the fall of cash that latched it was no loss";
      return `${subject} is within its ${row.facts.code.replace("_", " ")} limit again${why}.`;
    }
    case "closing_began": {
      const whose = row.facts.group === undefined ? "the account's" : `the group ${row.facts.group}'s`;
      return `The gate began to close every position, for ${whose} ${row.facts.code.replace("_", " ")} limit.`;
    }
    case "closing_finished":
      return "The closing for a loss limit ended, with the account flat.";
    case "margin_called":
    case "margin_eased": {
      const figures = `${money(row.facts.maintenance, currency)} against equity of ${money(row.facts.equity, currency)}`;
      return row.type === "margin_called"
        ? `Maintenance margin passed half of equity: ${figures}.`
        : `The margin call ended, with maintenance margin of ${figures}.`;
    }
    case "break_recorded": {
      const explained = explainBreak({ ...row.facts, at: row.at, acknowledgedAt: row.author === null ? null : row.at });
      return `${BREAK_KIND_NAMES[row.facts.kind]}${symbol ? ` in ${symbol}` : ""}. ${explained}`;
    }
    case "break_acknowledged": {
      const which = ofBreak && `${BREAK_KIND_NAMES[ofBreak.kind].toLowerCase()}${ofBreak.symbol && ` in ${ofBreak.symbol}`}`;
      return `A break was acknowledged${which ? `: ${which}` : ""}.`;
    }
    case "halted":
      return `${subject} ${HALTS[row.facts.level]}`;
    case "resumed":
      return sentences(`${subject} was resumed.`, row.facts.resetsPeak && "Its drawdown counts afresh from here.");
    case "mandate_set":
      return row.facts.version === 1
        ? "The account was opened, with its first mandate."
        : `The mandate was changed, to version ${row.facts.version}.`;
    case "group_set":
      return tellGroupChange(row.group, row.facts.version, group);
    default:
      return tellHold(row, decision);
  }
}
