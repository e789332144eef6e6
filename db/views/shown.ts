import { canonicalJson } from "@/lib/core/hash";
import { insert, type Projection } from "./sql";

export const quoteSubject = (symbol: string): string => `quotes.${symbol}`;

export const shownProjection: Projection = {
  "call.refused": ({ seq, account, body: { agent } }) => [insert("shown_calls", { seq, account, agent })],
  "reading.shown": ({ seq, account, body: { agent, time, facts } }) => {
    const quotes = Object.entries(facts.quotes ?? {}).map(([symbol, quote]) => [quoteSubject(symbol), quote] as const);
    const values = [["cash", facts.cash] as const, ["positions", facts.positions] as const, ...quotes];
    return [
      insert("shown_calls", { seq, account, agent }),
      ...values
        .filter(([, value]) => value !== undefined)
        .map(([subject, value]) =>
          insert("shown_values", { account, agent, subject, seq, at: time, value: canonicalJson(value) }, "REPLACE"),
        ),
    ];
  },
};
