import { canonicalJson } from "@/lib/core/hash";
import { shownCalls, shownValues } from "../schema";
import { insert, type View } from "./view";

export const quoteSubject = (symbol: string): string => `quotes.${symbol}`;

export const shownView: View = {
  name: "shown",
  version: 1,
  tables: [shownCalls, shownValues],
  projection: {
    "call.refused": ({ seq, account, body: { agent } }) => [insert(shownCalls, { seq, account, agent })],
    "reading.shown": ({ seq, account, body: { agent, time, facts } }) => {
      const quotes = Object.entries(facts.quotes ?? {}).map(([symbol, quote]) => [quoteSubject(symbol), quote] as const);
      const values = [["cash", facts.cash] as const, ["positions", facts.positions] as const, ...quotes];
      return [
        insert(shownCalls, { seq, account, agent }),
        ...values
          .filter(([, value]) => value !== undefined)
          .map(([subject, value]) =>
            insert(shownValues, { account, agent, subject, seq, at: time, value: canonicalJson(value) }, "REPLACE"),
          ),
      ];
    },
  },
};
