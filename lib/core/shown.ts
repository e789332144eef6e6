import { z } from "zod";
import { type DecimalText, decimalSchema } from "./decimal";
import { symbolSchema } from "./names";
import { type IsoTime, iso, msOf } from "./time";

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
export interface Sight<Value> {
  value: Value;
  seq: number;
  at: IsoTime;
}

/** The latest that one agent was shown of each thing. */
export interface Shown {
  cash?: Sight<DecimalText>;
  positions?: Sight<Record<string, DecimalText>>;
  quotes: Record<string, Sight<ShownQuote>>;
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

export function sightsOf({ cash, positions, quotes }: Shown): Sight<unknown>[] {
  return [cash, positions, ...Object.values(quotes)].filter((sight) => sight !== undefined);
}
