import type { BodyOf } from "@/lib/core/events/events";
import { eachOf, formatCount, type KindRules } from "./kind";

type Break = BodyOf<"break.recorded">;

const bothFigures = ({ symbol, ours, theirs }: Break): string =>
  `${symbol}: ours is ${ours ?? "none"}, the venue's is ${theirs ?? "none"}.`;

/** Pruning a ghost is a repair, and a repair alerts nobody. */
const BREAKS: Record<Exclude<Break["kind"], "ghost_entry">, { title: string; text(body: Break): string }> = {
  position_mismatch: { title: "A position differs from the venue's", text: bothFigures },
  late_order: { title: "An order turned up late", text: bothFigures },
  unprotected: { title: "A position has no stop", text: bothFigures },
  cash_unexplained: {
    title: "Cash fell with no explanation",
    text: ({ ours, theirs }) =>
      `Cash is ${theirs} where ${ours} was expected. The fall counts as a loss unless it is marked as a transfer.`,
  },
  close_unfinished: {
    title: "A close could not be finished",
    text: ({ symbol, ours }) => `${symbol}: ${ours} of it is still open, and the gate has stopped trying.`,
  },
  stop_passed: {
    title: "The price passed a stop before it was placed",
    text: ({ symbol, ours, theirs }) =>
      `${symbol}: the stop stands at ${theirs}, and not at ${ours}. If the price recovers, the position stays open.`,
  },
  overfill: {
    title: "An order filled beyond its quantity",
    text: ({ symbol, ours, theirs }) => `${symbol}: the order was for ${ours}, and ${theirs} filled.`,
  },
  liquidation: {
    title: "The venue forced a trade",
    text: ({ symbol, ours, theirs }) =>
      `${symbol}: the position went from ${ours} to ${theirs}. Entries wait until an operator resumes the account.`,
  },
};

export const BREAK_KINDS = {
  break: {
    label: "Breaks",
    many: (count) => `${formatCount(count)} breaks were recorded`,
    ...eachOf(["break.recorded"], ({ body, account }) =>
      body.kind === "ghost_entry"
        ? null
        : {
            title: BREAKS[body.kind].title,
            text: BREAKS[body.kind].text(body),
            path: `/reconciliation?account=${account}`,
          },
    ),
  },
  unknown_order: {
    label: "Unknown orders",
    isPlainList: true,
    many: (count) => `The outcomes of ${formatCount(count)} orders are unknown`,
    ...eachOf(["order.moved"], ({ body: { order, move }, account }) =>
      order.status === "unknown" && move !== null
        ? {
            title: "An order's outcome is unknown",
            text: `The venue has not confirmed the order to ${order.payload.side} ${order.payload.qty} ${order.payload.symbol}.`,
            path: `/reconciliation?account=${account}`,
          }
        : null,
    ),
  },
} satisfies KindRules;
