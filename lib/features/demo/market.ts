import { bpsOf, type DecimalText, dec, rounded } from "@/lib/core/decimal";
import type { Dice } from "@/lib/core/dice";
import type { PaperExchange } from "@/lib/venues/paper";
import { LISTINGS, type Ticker } from "./cast";

/** The simulated price feed. */
export interface Market {
  /** The bid, or the price that many basis points from it, to the cent. */
  price(symbol: Ticker, offsetBps?: number): DecimalText;
  /** One random step, drawn back toward the symbol's base. */
  drift(symbol: Ticker): Promise<void>;
  jump(symbol: Ticker, bps: number): Promise<void>;
}

const SPREAD_BPS = 4;
const PULL_TO_BASE = 0.15;

export async function openMarket(paper: PaperExchange, dice: Dice): Promise<Market> {
  const fromBaseBps = new Map<Ticker, number>();

  function price(symbol: Ticker, offsetBps = 0): DecimalText {
    const base = dec(LISTINGS[symbol].base);
    const bid = base.plus(bpsOf(base, fromBaseBps.get(symbol) ?? 0));
    return rounded(bid.plus(bpsOf(bid, offsetBps)));
  }

  async function jump(symbol: Ticker, bps: number): Promise<void> {
    fromBaseBps.set(symbol, (fromBaseBps.get(symbol) ?? 0) + bps);
    await paper.setQuote({ symbol, bid: price(symbol), ask: price(symbol, SPREAD_BPS), step: LISTINGS[symbol].step });
  }

  function drift(symbol: Ticker): Promise<void> {
    const { moveBps } = LISTINGS[symbol];
    return jump(symbol, dice.between(-moveBps, moveBps) - Math.round((fromBaseBps.get(symbol) ?? 0) * PULL_TO_BASE));
  }

  for (const symbol of Object.keys(LISTINGS) as Ticker[]) await jump(symbol, 0);
  return { price, drift, jump };
}
