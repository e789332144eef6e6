import { dec } from "../decimal";
import { mapValues, recordOf } from "../records";
import type { Mandate } from "../rules";
import { type MissingReading, type Shown, type Sight, sightsOf } from "../shown";
import { type IsoTime, secondsBetween } from "../time";
import type { Stamp } from "../venue-read";
import { isFresh, isSane, midOf } from "../world/quotes";
import { cutoffOf, type PortfolioFacts, type World } from "../world/world";

const timesOf = (shown: Shown): IsoTime[] =>
  sightsOf(shown)
    .map(({ at }) => at)
    .sort();

/** What is too old to have been named as a snapshot does not count as seen either. */
export function recentOnly({ cash, positions, quotes }: Shown, mandate: Mandate, now: IsoTime): Shown {
  const recent = <Value>(sight: Sight<Value> | undefined): Sight<Value> | undefined =>
    sight && isFresh(sight.at, now, mandate.maxSnapshotAgeSeconds) ? sight : undefined;
  return {
    cash: recent(cash),
    positions: recent(positions),
    quotes: recordOf(Object.keys(quotes), (symbol) => recent(quotes[symbol])),
  };
}

/**
 * Readings stand for a snapshot taken at the last of them, so the mandate's ages apply as they would to one:
 * each reading's own limit up to that moment, and the snapshot's limit up to now.
 */
export function missingReadings(shown: Shown, symbol: string, mandate: Mandate, now: IsoTime): MissingReading[] {
  const cutoff = timesOf(recentOnly(shown, mandate, now)).at(-1) ?? now;
  const { maxPortfolioAgeSeconds, maxQuoteAgeSeconds, maxSnapshotAgeSeconds } = mandate;
  const lack = (
    what: Pick<MissingReading, "kind" | "symbol">,
    sight: Sight<unknown> | undefined,
    ownLimit: number,
  ): MissingReading[] => {
    if (!sight) return [{ ...what, ageSeconds: null, limitSeconds: maxSnapshotAgeSeconds }];
    const ageSeconds = secondsBetween(sight.at, now);
    if (!isFresh(sight.at, now, maxSnapshotAgeSeconds)) return [{ ...what, ageSeconds, limitSeconds: maxSnapshotAgeSeconds }];
    return isFresh(sight.at, cutoff, ownLimit) ? [] : [{ ...what, ageSeconds, limitSeconds: ownLimit }];
  };
  return [
    ...lack({ kind: "account" }, shown.cash, maxPortfolioAgeSeconds),
    ...lack({ kind: "positions" }, shown.positions, maxPortfolioAgeSeconds),
    ...lack({ kind: "quote", symbol }, shown.quotes[symbol], maxQuoteAgeSeconds),
  ];
}

function portfolioAsShown(own: PortfolioFacts, { cash, positions, quotes }: Shown): PortfolioFacts {
  if (!cash || !positions) return { ...own, readable: false };
  const held = recordOf(Object.keys(positions.value), (symbol) => {
    const qty = positions.value[symbol] ?? "0";
    if (dec(qty).eq(0)) return undefined;
    const quote = quotes[symbol]?.value;
    const price = isSane(quote) ? midOf(quote).toString() : "0";
    const { avgCost = price, mark = price } = own.positions[symbol] ?? {};
    return { qty, avgCost, mark };
  });
  return { ...own, readable: true, cash: cash.value, positions: held };
}

/**
 * The gate's own world, with cash, positions and quotes replaced by those that the agent was shown.
 * What it was not shown is unknown in it, so no entry can pass on something that the agent never saw.
 */
export function worldAsShown(own: World, shown: Shown): World {
  const { cash, positions, quotes } = shown;
  const stampOf = ({ at, seq }: Sight<unknown>, observedAt = at): Stamp => ({ observedAt, seq });
  const olderView = cash && positions && (cash.seq < positions.seq ? cash : positions);
  const bidsAndAsks = mapValues(quotes, ({ value: { bid, ask } }) => ({ bid, ask }));
  return {
    ...own,
    market: {
      asked: own.market.asked,
      quotes: recordOf(own.market.asked, (symbol) => bidsAndAsks[symbol] ?? null),
    },
    portfolio: portfolioAsShown(own.portfolio, shown),
    stamps: {
      ...own.stamps,
      gate: { ...own.stamps.gate, observedAt: timesOf(shown).at(-1) ?? cutoffOf(own) },
      portfolio: olderView ? stampOf(olderView) : null,
      quotes: mapValues(quotes, (sight) => stampOf(sight, sight.value.observedAt)),
    },
  };
}
