import { type ActionOf, signOf } from "../action";
import { bpsOf, type Decimal, dec, inBps, rounded } from "../decimal";
import type { Check, PolicyInput } from "../rules/types";
import { secondsBetween } from "../time";
import { cooldownEnd, equityIsKnown, equityOf, usableQuote } from "../world/figures";
import { midOf, touchOf, valuationPrice } from "../world/quotes";
import { cutoffOf, type World } from "../world/world";
import { check, inBoth } from "./checks";
import { accountChecks, quoteChecks } from "./health";
import { daysBetween } from "./min-hold";

// The rules that turn an entry away whatever its size. Each gives no check where it cannot be evaluated.

type Order = ActionOf<"order">;
type Rule = (input: PolicyInput, order: Order) => Check[];

/** A hold can wait for minutes, so an approval always has a bound on how far the price may have moved. */
const APPROVAL_PRICE_MOVE_BPS = "100";

const snapshotIsCurrent: Rule = ({ seen, now, mandate, approvedQty }) => {
  if (!seen) return [];
  const age = secondsBetween(cutoffOf(seen.world), cutoffOf(now));
  const limit = mandate.maxSnapshotAgeSeconds;
  const version = seen.world.mandate.version;
  return [
    ...(approvedQty === undefined ? [check("snapshot_expired", Math.abs(age) <= limit, age, limit)] : []),
    check("mandate_changed", version === now.mandate.version, `version ${version}`, `version ${now.mandate.version}`),
  ];
};

const mayTrade: Rule = ({ seen, now, mandate }, { symbol }) => {
  const listed = mandate.symbols.includes(symbol);
  const instrument = now.venue.instruments[symbol];
  const open = ({ venue }: World): Check[] =>
    venue.market === "unavailable" ? [] : [check("market_closed", venue.market === "open", venue.market, "open")];
  return [
    check("halted", now.mandate.halt === null, now.mandate.halt ?? "running", "running"),
    check("symbol_not_allowed", listed, listed ? "listed" : "not listed", "listed"),
    ...(instrument ? [check("symbol_halted", !instrument.halted, instrument.halted ? "halted" : "tradable", "tradable")] : []),
    ...inBoth(open(now), seen ? open(seen.world) : []),
  ];
};

const priceHeld: Rule = ({ seen, now, mandate, approvedQty }, { symbol }) => {
  const limit = mandate.maxPriceMoveBps ?? (approvedQty === undefined ? undefined : APPROVAL_PRICE_MOVE_BPS);
  const before = seen && usableQuote(seen.world, seen.mandate, symbol);
  const after = usableQuote(now, mandate, symbol);
  if (limit === undefined || !before || !after) return [];
  const move = midOf(after).minus(midOf(before)).abs();
  return [check("price_moved", move.lte(bpsOf(midOf(before), limit)), rounded(inBps(move, midOf(before))), limit)];
};

const limitIsNearQuote: Rule = ({ now, mandate }, { symbol, side, limitPrice }) => {
  const quote = usableQuote(now, mandate, symbol);
  const limit = mandate.priceCollarBps;
  if (limit === undefined || !limitPrice || !quote) return [];
  const touch = touchOf(quote, side);
  const through = dec(limitPrice).minus(touch).times(signOf(side));
  return [check("price_collar", through.lte(bpsOf(touch, limit)), rounded(inBps(through, touch)), limit)];
};

const stopIsSound: Rule = ({ now, mandate }, { symbol, side, limitPrice, stopLoss }) => {
  const required = mandate.requireStop ? [check("stop_required", !!stopLoss, stopLoss ?? "none", "required")] : [];
  const quote = usableQuote(now, mandate, symbol);
  const price = valuationPrice(side, limitPrice, quote);
  if (!stopLoss || !price) return required;

  const distanceFrom = (from: Decimal): Decimal => from.minus(stopLoss).times(signOf(side));
  const distance = distanceFrom(price);
  // A limit through the quote fills at the quote, so the stop must be on the losing side of that too.
  const losingSide = distance.gt(0) && (!quote || distanceFrom(touchOf(quote, side)).gt(0));
  const range = mandate.stopRangeBps;
  const inRange = !range || (distance.gte(bpsOf(price, range[0])) && distance.lte(bpsOf(price, range[1])));
  const limit = range && losingSide ? `${range[0]} to ${range[1]}` : "on the losing side";
  return [...required, check("stop_out_of_range", losingSide && inRange, rounded(inBps(distance, price)), limit)];
};

const paceIsAllowed: Rule = ({ now, mandate, past }) => {
  const atMost = (code: Check["code"], before: number, limit: number | undefined): Check[] =>
    limit === undefined ? [] : [check(code, before + 1 <= limit, before + 1, limit)];
  return [
    ...atMost("open_orders", now.venue.orders.length, mandate.maxOpenOrders),
    ...atMost("entry_frequency", past.entriesThisWeek ?? 0, mandate.maxEntriesPerWeek),
  ];
};

const lossesAreBounded: Rule = ({ now, mandate }) => {
  const within = (code: Check["code"], from: string | null, latched: boolean, limit: string | undefined): Check[] => {
    if (limit === undefined) return [];
    const loss = from !== null && equityIsKnown(now) ? dec(from).minus(equityOf(now, mandate)) : null;
    if (loss?.gt(limit)) return [check(code, false, loss, limit)];
    if (latched) return [check(code, false, "latched", limit)];
    return loss ? [check(code, true, loss.gt(0) ? loss : 0, limit)] : [];
  };
  return [
    ...within("daily_loss", now.portfolio.dayStartEquity, now.mandate.dailyLossLatched, mandate.maxDailyLoss),
    ...within("drawdown", now.portfolio.peakEquity, now.mandate.drawdownLatched, mandate.maxDrawdown),
  ];
};

const isNotTooSoon: Rule = ({ now, mandate, past }, { symbol }) => {
  const { flipCooldownDays: days, duplicateWindowSeconds: window } = mandate;
  const exitedAt = now.portfolio.exits[symbol];
  const sinceExit = exitedAt ? daysBetween(exitedAt, cutoffOf(now)) : "no exit";
  const age = past.duplicateAgeSeconds;
  return [
    ...(days === undefined ? [] : [check("flip_cooldown", cooldownEnd(now, mandate, symbol) === null, sinceExit, days)]),
    ...(window === undefined ? [] : [check("duplicate_order", age === undefined || age >= window, age ?? "none", window)]),
  ];
};

const RULES = [
  snapshotIsCurrent,
  mayTrade,
  priceHeld,
  limitIsNearQuote,
  stopIsSound,
  paceIsAllowed,
  lossesAreBounded,
  isNotTooSoon,
];

export const entryChecks: Rule = (input, order) => RULES.flatMap((rule) => rule(input, order));

/** An entry needs known state twice: when the model reasoned, and now. */
export const stateChecks: Rule = ({ seen, now, mandate }, { symbol }) => {
  const checksOf = (at: NonNullable<PolicyInput["seen"]>): Check[] => [
    ...quoteChecks(at.world, at.mandate, symbol),
    ...accountChecks(at.world, at.mandate),
  ];
  return inBoth(checksOf({ world: now, mandate }), seen ? checksOf(seen) : []);
};
