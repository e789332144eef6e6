import { z } from "zod";
import type { VenueRead } from "@/lib/core/venue-read";
import type { Api } from "./http";
import { amount, isCrypto, time } from "./wire";

const quotesSchema = z.object({ quotes: z.record(z.string(), z.object({ bp: amount, ap: amount, t: time })) });

async function latest(api: Api, path: string, symbols: readonly string[], feed?: string): Promise<VenueRead["quotes"]> {
  if (symbols.length === 0) return {};
  const { quotes } = await api.getData(path, quotesSchema, { symbols: symbols.join(","), feed });
  return Object.fromEntries(
    Object.entries(quotes).map(([symbol, { bp, ap, t }]) => [symbol, { bid: bp, ask: ap, observedAt: t, seq: 0 }]),
  );
}

export const fetchStockQuotes = (api: Api, symbols: readonly string[]): Promise<VenueRead["quotes"]> =>
  latest(
    api,
    "/v2/stocks/quotes/latest",
    symbols.filter((symbol) => !isCrypto(symbol)),
    api.stockFeed,
  );

export const fetchCryptoQuotes = (api: Api, symbols: readonly string[]): Promise<VenueRead["quotes"]> =>
  latest(api, "/v1beta3/crypto/us/latest/quotes", symbols.filter(isCrypto));
