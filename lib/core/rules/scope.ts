import { IANAZone } from "luxon";
import { z } from "zod";
import { proseSchema, symbolSchema } from "../names";
import { finding, type KeyDefinitions, ONLY_REDUCE, type Rules, reason, WAIT } from "./rule";

// Whether the account may enter this symbol at all.

export const MAX_MANDATE_SYMBOLS = 1000;
const FOREIGN_MEMORY_CHOICES = ["allow", "exclude"] as const;

export const SCOPE_KEYS = {
  symbols: {
    schema: z
      .array(symbolSchema, "expected a list of symbols, such as [AAPL, MSFT]")
      .max(MAX_MANDATE_SYMBOLS, `may list at most ${MAX_MANDATE_SYMBOLS} symbols`)
      .transform((symbols) => [...new Set(symbols)]),
    kind: "list",
    group: "Scope",
    label: "Symbols",
    help: "What may be entered.",
    otherWords: "allowed list",
  },
  instructions: {
    schema: proseSchema(20_000).optional(),
    kind: "prose",
    group: "Scope",
    label: "Instructions",
    help: "Text for the model. It has no authority.",
  },
  timezone: {
    schema: z
      .string()
      .refine((zone) => IANAZone.isValidZone(zone), "expected a time zone such as America/New_York")
      .default("UTC"),
    kind: "word",
    group: "Scope",
    label: "Time zone",
    help: "Where the trading day starts.",
  },
  foreignMemory: {
    schema: z.enum(FOREIGN_MEMORY_CHOICES).default("allow"),
    kind: "choice",
    choices: FOREIGN_MEMORY_CHOICES,
    group: "Scope",
    label: "Other agents' memory",
    help: "Whether the agent is shown items that were stored by an agent key that does not reach this account.",
    starter: { value: "exclude", comment: "What other accounts' agents remember is kept from this one." },
  },
} satisfies KeyDefinitions;

export const SCOPE_RULES = {
  halted: {
    ...reason("mandate", "text", "Account not halted", "an operator has halted the account"),
    advice: `Only an operator can resume it. ${ONLY_REDUCE}`,
    since: 1,
    keys: [],
    needs: [],
    entry: ({ now }) => finding(now.mandate.halt === null, now.mandate.halt ?? "running", "running"),
    withholds: ({ world }) => world.mandate.halt !== null,
  },
  symbol_not_allowed: {
    ...reason("mandate", "text", "Symbol in mandate", "the mandate does not list the symbol"),
    advice: "Choose one of the mandate's symbols.",
    since: 1,
    keys: ["symbols"],
    needs: [],
    entry({ mandate }, { symbol }) {
      const listed = mandate.symbols.includes(symbol);
      return finding(listed, listed ? "listed" : "not listed", "listed");
    },
    withholds: ({ mandate }, symbol) => !mandate.symbols.includes(symbol),
    warnings: ({ symbols }) => [symbols.length === 0 && "symbols is empty, so nothing can be entered."],
    conflicts({ symbols, perSymbol = {} }) {
      const listed = new Set(symbols);
      return Object.keys(perSymbol).map(
        (symbol) => !listed.has(symbol) && { path: ["perSymbol", symbol], message: "is not one of the mandate's symbols" },
      );
    },
  },
  symbol_halted: {
    ...reason("execution", "text", "Symbol tradable", "the venue has halted the symbol"),
    advice: WAIT,
    since: 1,
    keys: [],
    needs: ["market"],
    entry({ now }, { symbol }) {
      const instrument = now.venue.instruments[symbol];
      return instrument ? finding(!instrument.halted, instrument.halted ? "halted" : "tradable", "tradable") : null;
    },
    withholds: ({ world }, symbol) => Boolean(world.venue.instruments[symbol]?.halted),
  },
  market_closed: {
    ...reason("execution", "text", "Market open", "the market was closed"),
    advice: "Take a new snapshot once it opens.",
    since: 1,
    keys: [],
    needs: ["market"],
    temporary: true,
    entry({ seen, now: { venue } }) {
      if (venue.market !== "closed" && seen?.world.venue.market === "closed") {
        return { ...finding(false, "closed", "open"), inSnapshot: true };
      }
      return venue.market === "unavailable" ? null : finding(venue.market === "open", venue.market, "open");
    },
    withholds: ({ world }) => world.venue.market !== "open",
  },
} satisfies Rules;
