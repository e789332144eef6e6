import type { Snapshot } from "../messages/decisions";
import type { Mandate, ReasonCode } from "../rules";
import type { Check } from "../rules/types";
import { type IsoTime, secondsBetween } from "../time";
import { unknownOrders } from "../world/figures";
import { isFresh, isSane } from "../world/quotes";
import { cutoffOf, type World } from "../world/world";
import { check, failedCodes } from "./checks";

// Unknown is not zero: these are the checks that make the gate abstain.

function ageCheck(code: ReasonCode, world: World, observedAt: IsoTime, limit: number): Check {
  const now = cutoffOf(world);
  return check(code, isFresh(observedAt, now, limit), secondsBetween(observedAt, now), limit);
}

export function quoteChecks(world: World, mandate: Mandate, symbol: string): Check[] {
  const quote = world.market.quotes[symbol];
  const stamp = world.stamps.quotes[symbol];
  const present = check("quote_missing", isSane(quote), quote ? `${quote.bid} / ${quote.ask}` : "none", "0 < bid ≤ ask");
  if (!stamp || !present.passed || world.venue.market === "closed") return [present];
  return [present, ageCheck("quote_stale", world, stamp.observedAt, mandate.maxQuoteAgeSeconds)];
}

export function accountChecks(world: World, mandate: Mandate): Check[] {
  const { readable, agreement } = world.portfolio;
  const viewAt = world.stamps.portfolio?.observedAt;
  const unknown = unknownOrders(world).length;
  const marketRead = world.venue.market !== "unavailable";
  return [
    check("portfolio_unavailable", readable, readable ? "readable" : "unreadable", "readable"),
    ...(readable && viewAt
      ? [
          ageCheck("portfolio_stale", world, viewAt, mandate.maxPortfolioAgeSeconds),
          check("portfolio_unreconciled", agreement === "reconciled", agreement, "reconciled"),
        ]
      : []),
    check("order_unresolved", unknown === 0, unknown, 0),
    check("venue_unavailable", marketRead, marketRead ? "readable" : "unreadable", "readable"),
  ];
}

export interface Health {
  status: Snapshot["status"];
  codes: ReasonCode[];
  /** The account's checks, and the failed ones of its quotes, one per code. */
  checks: Check[];
  accountIsKnown: boolean;
}

export function healthOf(world: World, mandate: Mandate): Health {
  const account = accountChecks(world, mandate);
  const { asked } = world.market;
  const quoteFailures = asked.flatMap((symbol) => quoteChecks(world, mandate, symbol).filter(({ passed }) => !passed));
  const checks = [...new Map(quoteFailures.map((failure) => [failure.code, failure])).values(), ...account];
  const accountIsKnown = account.every(({ passed }) => passed);
  const noQuotes = asked.length > 0 && quoteFailures.length === asked.length;
  const status = !accountIsKnown || noQuotes ? "unavailable" : quoteFailures.length > 0 ? "partial" : "ready";
  return { status, codes: failedCodes(checks), checks, accountIsKnown };
}
