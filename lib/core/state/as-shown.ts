import { z } from "zod";
import { type DecimalText, dec, decimalSchema } from "../decimal";
import { symbolSchema } from "../names";
import { mapValues, recordOf } from "../records";
import type { Mandate } from "../rules";
import { type IsoTime, iso, msOf, secondsBetween } from "../time";
import type { Stamp } from "../venue-read";
import { isFresh, isSane, midOf } from "../world/quotes";
import { cutoffOf, type PortfolioFacts, type World } from "../world/world";

const timeSchema = z.iso.datetime({ offset: true }).transform((time) => iso(msOf(time)));

export const shownFactsSchema = z.strictObject({
  cash: decimalSchema.optional(),
  /** The whole list, as signed quantities: a symbol that is left out was shown as flat. */
  positions: z.record(symbolSchema, decimalSchema).optional(),
  /** `observedAt` is the time on the quote itself, if the reply gave one. */
  quotes: z
    .record(symbolSchema, z.strictObject({ bid: decimalSchema, ask: decimalSchema, observedAt: timeSchema.optional() }))
    .optional(),
});

/** What one reply told an agent that takes no snapshots of ours. */
export type ShownFacts = z.output<typeof shownFactsSchema>;
export type ShownQuote = NonNullable<ShownFacts["quotes"]>[string];

/** A value, and the reading call that showed it. */
export interface ShownValue<Value> {
  value: Value;
  seq: number;
  at: IsoTime;
}

/** The latest that one agent was shown of each thing. */
export interface Shown {
  cash?: ShownValue<DecimalText>;
  positions?: ShownValue<Record<string, DecimalText>>;
  quotes: Record<string, ShownValue<ShownQuote>>;
}

/** A reading that an entry needs, and that the agent has not made or made too long ago. */
export interface MissingReading {
  kind: "account" | "positions" | "quote";
  /** For a quote. */
  symbol?: string;
  /** Null if it was never shown. */
  ageSeconds: number | null;
  limitSeconds: number;
}

export function shownValuesOf({ cash, positions, quotes }: Shown): ShownValue<unknown>[] {
  return [cash, positions, ...Object.values(quotes)].filter((value) => value !== undefined);
}

const timesOf = (shown: Shown): IsoTime[] =>
  shownValuesOf(shown)
    .map(({ at }) => at)
    .sort();

/** What is too old to have been named as a snapshot does not count as seen either. */
export function recentOnly({ cash, positions, quotes }: Shown, mandate: Mandate, now: IsoTime): Shown {
  const recent = <Value>(shownValue: ShownValue<Value> | undefined): ShownValue<Value> | undefined =>
    shownValue && isFresh(shownValue.at, now, mandate.maxSnapshotAgeSeconds) ? shownValue : undefined;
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
    shownValue: ShownValue<unknown> | undefined,
    ownLimit: number,
  ): MissingReading[] => {
    if (!shownValue) return [{ ...what, ageSeconds: null, limitSeconds: maxSnapshotAgeSeconds }];
    const ageSeconds = secondsBetween(shownValue.at, now);
    if (!isFresh(shownValue.at, now, maxSnapshotAgeSeconds))
      return [{ ...what, ageSeconds, limitSeconds: maxSnapshotAgeSeconds }];
    return isFresh(shownValue.at, cutoff, ownLimit) ? [] : [{ ...what, ageSeconds, limitSeconds: ownLimit }];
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
  const stampOf = ({ at, seq }: ShownValue<unknown>, observedAt = at): Stamp => ({ observedAt, seq });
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
      quotes: mapValues(quotes, (shownValue) => stampOf(shownValue, shownValue.value.observedAt)),
    },
  };
}
