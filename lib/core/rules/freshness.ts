import { type IsoTime, secondsBetween } from "../time";
import { unknownOrders } from "../world/figures";
import { isFresh, isSane } from "../world/quotes";
import { cutoffOf, type World } from "../world/world";
import { finding, type KeyDefinitions, RETAKE, type Rules, reason, seconds, WAIT } from "./rule";
import type { Finding } from "./types";

export const FRESHNESS_KEYS = {
  maxQuoteAgeSeconds: {
    schema: seconds.default(60),
    kind: "seconds",
    group: "Prices and freshness",
    label: "Quote age",
    help: "An older quote is stale.",
    otherWords: "stale freshness",
  },
  maxPortfolioAgeSeconds: {
    schema: seconds.default(120),
    kind: "seconds",
    group: "Prices and freshness",
    label: "Portfolio age",
    help: "An older portfolio view is stale.",
  },
  maxSnapshotAgeSeconds: {
    schema: seconds.default(300),
    kind: "seconds",
    group: "Prices and freshness",
    label: "Snapshot age",
    help: "An older snapshot cannot support an entry.",
  },
  settleGraceSeconds: {
    schema: seconds.default(30),
    kind: "seconds",
    group: "Prices and freshness",
    label: "Time to settle",
    help: "How long the venue may take to show an order or a fill.",
  },
  maxSilenceSeconds: {
    schema: seconds.refine((limit) => limit >= 1, "must be at least 1").optional(),
    kind: "seconds",
    group: "Prices and freshness",
    label: "Agent's silence",
    help: "Sends a silent_agent notice, once, when no agent has called the account for this long while the market was open. It stops no order.",
  },
} satisfies KeyDefinitions;

function ageOf(world: World, observedAt: IsoTime, limit: number): Finding {
  const now = cutoffOf(world);
  return finding(isFresh(observedAt, now, limit), secondsBetween(observedAt, now), limit);
}

const readability = (readable: boolean): Finding => finding(readable, readable ? "readable" : "unreadable", "readable");

/** An entry must rest on a snapshot that is still current. */
export const SNAPSHOT_RULES = {
  snapshot_expired: {
    ...reason("state", "seconds", "Snapshot age", "the snapshot was too old"),
    advice: RETAKE,
    since: 1,
    keys: ["maxSnapshotAgeSeconds"],
    needs: [],
    entry: ({ seen, now, mandate, approvedQty }) =>
      seen && approvedQty === undefined ? ageOf(now, cutoffOf(seen.world), mandate.maxSnapshotAgeSeconds) : null,
  },
  mandate_changed: {
    ...reason("mandate", "text", "Mandate version", "the mandate changed after the snapshot"),
    advice: RETAKE,
    since: 1,
    keys: [],
    needs: [],
    entry({ seen, now }) {
      if (!seen) return null;
      const [before, after] = [seen.world.mandate.version, now.mandate.version];
      return finding(before === after, `version ${before}`, `version ${after}`);
    },
  },
} satisfies Rules;

/** Unknown is not zero: these are the rules that make the gate abstain. */
export const STATE_RULES = {
  quote_missing: {
    ...reason("state", "text", "Quote usable", "the quote was missing, zero or crossed"),
    advice: WAIT,
    since: 1,
    keys: [],
    needs: [],
    quote({ world }, symbol) {
      const quote = world.market.quotes[symbol];
      return finding(isSane(quote), quote ? `${quote.bid} / ${quote.ask}` : "none", "0 < bid ≤ ask");
    },
  },
  quote_stale: {
    ...reason("state", "seconds", "Quote age", "the quote was stale"),
    advice: WAIT,
    since: 1,
    keys: ["maxQuoteAgeSeconds"],
    needs: [],
    quote({ world, mandate }, symbol) {
      const stamp = world.stamps.quotes[symbol];
      if (!stamp || world.venue.market === "closed" || !isSane(world.market.quotes[symbol])) return null;
      return ageOf(world, stamp.observedAt, mandate.maxQuoteAgeSeconds);
    },
  },
  portfolio_unavailable: {
    ...reason("state", "text", "Portfolio readable", "the portfolio could not be read"),
    advice: WAIT,
    since: 1,
    keys: [],
    needs: [],
    account: ({ world }) => readability(world.portfolio.readable),
  },
  portfolio_stale: {
    ...reason("state", "seconds", "Portfolio age", "the portfolio view was stale"),
    advice: WAIT,
    since: 1,
    keys: ["maxPortfolioAgeSeconds"],
    needs: [],
    account({ world, mandate }) {
      const view = world.stamps.portfolio;
      return world.portfolio.readable && view ? ageOf(world, view.observedAt, mandate.maxPortfolioAgeSeconds) : null;
    },
  },
  portfolio_unreconciled: {
    ...reason("state", "text", "Portfolio reconciled", "the portfolio and the fills disagreed"),
    advice: WAIT,
    since: 1,
    keys: [],
    needs: [],
    account: ({ world: { portfolio, stamps } }) =>
      portfolio.readable && stamps.portfolio
        ? finding(portfolio.agreement === "reconciled", portfolio.agreement, "reconciled")
        : null,
  },
  order_unresolved: {
    ...reason("execution", "count", "Unknown orders", "the fate of an earlier order was unknown"),
    advice: `Do not send it again under a new id. ${WAIT}`,
    since: 1,
    keys: [],
    needs: [],
    account({ world }) {
      const unknown = unknownOrders(world).length;
      return finding(unknown === 0, `${unknown}`, "0");
    },
  },
  venue_unavailable: {
    ...reason("execution", "text", "Venue readable", "the market's state could not be read"),
    advice: WAIT,
    since: 1,
    keys: [],
    needs: [],
    account: ({ world }) => readability(world.venue.market !== "unavailable"),
  },
  rate_reserved: {
    ...reason("execution", "text", "Requests to spare", "what was left of the venue's rate limit was kept for exits"),
    advice: "Wait a minute, then take a new snapshot.",
    since: 2,
    keys: [],
    needs: [],
    sending: ({ now }) => (now.venue.rationed ? finding(false, "kept for exits", "room for an entry") : null),
  },
  exit_under_way: {
    ...reason("execution", "text", "No exit under way", "an exit or a stop was waiting to be sent in the same symbol"),
    advice: WAIT,
    since: 2,
    keys: [],
    needs: [],
    // The venue would refuse the exit or the stop because of this entry, so the gate would only have to cancel it again.
    sending({ now: { venue } }, { symbol, side }) {
      if (!venue.refusesCrossing) return null;
      const exiting = venue.orders.some(
        (order) => order.symbol === symbol && order.side !== side && order.role === "exit" && order.status === "pending",
      );
      const waiting = exiting ? "an exit" : venue.restoring?.includes(symbol) ? "a stop" : "none";
      return finding(waiting === "none", waiting, "none");
    },
  },
} satisfies Rules;
