import { dec, rounded, text } from "@/lib/core/decimal";
import { createDice } from "@/lib/core/dice";
import type { History, HistoryFill } from "@/lib/core/history/history";
import { DAY_MS, iso, SECOND_MS } from "@/lib/core/time";
import { LISTINGS, type Ticker } from "./agents";

const MINUTE_MS = 60 * SECOND_MS;
const DAYS = 30;
const SESSION_STARTS = [14 * 60 + 30, 17 * 60 + 45];
const SYMBOLS: Ticker[] = ["ALDORA", "BRIVEX", "CORLUX", "FENWYK"];
const SEED = 7;

/**
 * The month before `beforeMs` of an invented trader with two habits: a much larger position after two losses,
 * and losers held longer than winners. The trades are always the same, so that the report always shows both.
 */
export function inventedHistory(beforeMs: number): History {
  const dice = createDice(SEED);
  const firstDayMs = (Math.floor(beforeMs / DAY_MS) - DAYS) * DAY_MS;
  const fills: HistoryFill[] = [];
  const fill = (atMs: number, terms: Pick<HistoryFill, "symbol" | "side" | "qty" | "price">): void => {
    const number = 1001 + fills.length;
    fills.push({ id: `F${number}`, orderId: `O${number}`, at: iso(atMs), fee: "1", ...terms });
  };

  let losses = 0;
  for (let day = 0; day < DAYS; day += 1) {
    for (const startMinute of SESSION_STARTS) {
      const chasing = losses >= 2 && dice.chance(80);
      const wins = dice.chance(chasing ? 30 : 58);
      const symbol = dice.pick(SYMBOLS);
      const moved = (from: number | string, bps: number): string =>
        rounded(
          dec(`${from}`)
            .times(10_000 + bps)
            .div(10_000),
          2,
        );
      const entry = moved(LISTINGS[symbol].base, dice.between(-300, 300));
      const exit = moved(entry, wins ? dice.between(40, 170) : -dice.between(40, 190));
      const value = chasing ? dice.between(4500, 7000) : dice.between(1700, 2300);
      const qty = text(dec(`${Math.round(value / LISTINGS[symbol].base)}`));
      const openedMs = firstDayMs + day * DAY_MS + (startMinute + dice.between(0, 45)) * MINUTE_MS;
      fill(openedMs, { symbol, side: "buy", qty, price: entry });
      fill(openedMs + (wins ? dice.between(8, 50) : dice.between(45, 140)) * MINUTE_MS, {
        symbol,
        side: "sell",
        qty,
        price: exit,
      });
      losses = wins ? 0 : losses + 1;
    }
  }
  return { format: "invented", venue: "invented", currency: "USD", fills, repeats: 0, skipped: {} };
}
