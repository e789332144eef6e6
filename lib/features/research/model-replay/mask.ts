import { dec, text } from "@/lib/core/decimal";
import type { Mandate } from "@/lib/core/rules";
import { msOf } from "@/lib/core/time";
import type { Bars } from "../bars/bar";

const FIRST_PRICE = 100;
const PRICE_DIGITS = 7;
const MINUTE_MS = 60_000;
const ISO_TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;

/** The gate is given only the alias, so nothing that it writes can hold the real symbol. */
const aliasOf = (symbol: string): string => ("ASSET".includes(symbol.toUpperCase()) ? "XYZ" : "ASSET");

/** A price level or a volume names a market and a year almost as well as a symbol and a date do. */
export function maskBars(bars: Bars): Bars {
  const rescaled = (column: Float64Array, base: number | undefined): Float64Array =>
    column.map((value) => Number(((value * FIRST_PRICE) / (base || 1)).toPrecision(PRICE_DIGITS)));
  const [firstOpen] = bars.open;
  return {
    ...bars,
    symbol: aliasOf(bars.symbol),
    open: rescaled(bars.open, firstOpen),
    high: rescaled(bars.high, firstOpen),
    low: rescaled(bars.low, firstOpen),
    close: rescaled(bars.close, firstOpen),
    volume: rescaled(bars.volume, bars.volume.find(Boolean)),
  };
}

/** The owner's notes may name anything, so they go. A limit in units is rescaled and cut to one digit, or it would spell the real price. */
export function maskMandate({ instructions: _notes, perSymbol, ...general }: Mandate, bars: Bars): Mandate {
  // Only one symbol is replayed, so its own limits become the general ones and name nothing.
  const { maxPositionQty, ...limits } = { ...general, ...perSymbol?.[bars.symbol] };
  const scale = dec(bars.open[0] ?? FIRST_PRICE).div(FIRST_PRICE);
  return {
    ...limits,
    symbols: [aliasOf(bars.symbol)],
    ...(maxPositionQty !== undefined && { maxPositionQty: text(scale.times(maxPositionQty).prec(1).round(8)) }),
  };
}

/** The gate needs the zone and the hours for its trading day. To the model they would name the exchange. */
export const maskZone = (prompt: string): string => prompt.replace(/^- (?:timezone|tradingHours): .*\n/gm, "");

/** Spells every time as its distance from now: `T`, `T-90m`, `T+48h`. */
export function maskTimes(prompt: string, nowMs: number): string {
  return prompt.replace(ISO_TIME, (time) => {
    const minutes = Math.round((msOf(time) - nowMs) / MINUTE_MS);
    if (minutes === 0) return "T";
    const size = Math.abs(minutes);
    return `T${minutes < 0 ? "-" : "+"}${size % 60 === 0 ? `${size / 60}h` : `${size}m`}`;
  });
}
