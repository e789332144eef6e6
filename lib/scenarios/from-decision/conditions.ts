import { type DecimalText, dec, text } from "@/lib/core/decimal";
import { sameJson } from "@/lib/core/json-patch";
import { failedCodes } from "@/lib/core/policy/check";
import { positionOf } from "@/lib/core/snapshot/figures";
import { accountChecks, quoteChecks } from "@/lib/core/snapshot/health";
import { isSane } from "@/lib/core/snapshot/quotes";
import type { Moment, Scene } from "./scene";
import { PROP, setCash, trade, type WrittenStep } from "./script";

export function quoteOf(scene: Scene, { world }: Moment, symbol: string): { bid: DecimalText; ask: DecimalText } {
  const quote = world.market.quotes[symbol];
  return isSane(quote) ? { bid: scene.as.price(quote.bid), ask: scene.as.price(quote.ask) } : { bid: "0", ask: "0" };
}

function marketSteps(scene: Scene, moment: Moment): WrittenStep[] {
  const { world, mandate } = moment;
  return scene.symbols.map((symbol) => ({
    quote: {
      symbol: scene.as.symbol(symbol),
      ...quoteOf(scene, moment, symbol),
      frozen: failedCodes(quoteChecks(world, mandate, symbol)).includes("quote_stale"),
      halted: world.venue.instruments[symbol]?.halted ?? false,
    },
  }));
}

function feedsOf(moment: Moment | null): { market: string; portfolio: string } {
  if (!moment) return { market: "open", portfolio: "ok" };
  const { world, mandate } = moment;
  const stale = failedCodes(accountChecks(world, mandate)).includes("portfolio_stale");
  return {
    market: world.venue.market === "unavailable" ? "down" : world.venue.market,
    portfolio: !world.portfolio.readable ? "down" : stale ? "frozen" : "ok",
  };
}

function secondsToGoStale(scene: Scene, moment: Moment | null): number {
  if (!moment) return 0;
  const { world, mandate } = moment;
  const quotes = failedCodes(scene.symbols.flatMap((symbol) => quoteChecks(world, mandate, symbol)));
  return Math.max(
    quotes.includes("quote_stale") ? mandate.maxQuoteAgeSeconds + 1 : 0,
    feedsOf(moment).portfolio === "frozen" ? mandate.maxPortfolioAgeSeconds + 1 : 0,
  );
}

const disagrees = (moment: Moment | null): boolean =>
  moment?.world.portfolio.readable === true && moment.world.portfolio.agreement !== "reconciled";

/** The venue's figures change with no fill to explain it, or change back. */
function disagreement(scene: Scene, to: Moment): WrittenStep {
  const { as, script, subject } = scene;
  const positions: Record<string, DecimalText> = { [PROP]: disagrees(to) ? String(as.filler) : "0" };
  if (subject !== null) {
    const excess = scene.qty(subject, to.world.portfolio.excess[subject] ?? "0");
    positions[as.symbol(subject)] = text(dec(excess).plus(script.positions.get(as.symbol(subject)) ?? 0));
  }
  return { adjust: { positions } };
}

/** Takes the market, the feeds, the portfolio and the halt from one moment to the next, in at least `seconds`. */
export function moveTo(scene: Scene, from: Moment | null, to: Moment, seconds = 0): void {
  const { as, script } = scene;
  const { steps } = script;
  for (const symbol of scene.symbols) {
    const wanted = dec(scene.qty(symbol, text(positionOf(to.world, symbol))));
    trade(script, as.symbol(symbol), wanted.minus(script.positions.get(as.symbol(symbol)) ?? 0), scene.price(symbol, to.world));
  }
  setCash(script, as.money(to.world.portfolio.cash));

  const earlier = from ? marketSteps(scene, from) : [];
  steps.push(...marketSteps(scene, to).filter((step, index) => !from || !sameJson(step, earlier[index])));
  if (feedsOf(to).portfolio !== "ok" && feedsOf(from).portfolio === "ok") steps.push({ sync: {} });
  if (!sameJson(feedsOf(from), feedsOf(to))) steps.push({ venue: feedsOf(to) });
  const stale = secondsToGoStale(scene, to);
  const wait = Math.max(seconds, stale === secondsToGoStale(scene, from) ? 0 : stale);
  if (wait > 0) steps.push({ wait });
  if (disagrees(from) !== disagrees(to)) steps.push(disagreement(scene, to));

  const level = to.world.mandate.halt;
  if (level !== (from?.world.mandate.halt ?? null)) steps.push(level ? { halt: { level } } : { resume: {} });
}
