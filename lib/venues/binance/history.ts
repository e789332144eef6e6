import type { Side } from "@/lib/core/action";
import type { DecimalText } from "@/lib/core/decimal";
import { numberedIds } from "@/lib/core/history/fill-ids";
import type { HistoryFill } from "@/lib/core/history/history";
import type { IsoTime } from "@/lib/core/time";

/** A spot trade, in the terms that an export and the API share. */
export interface BinanceTrade {
  at: IsoTime;
  base: string;
  quote: string;
  side: Side;
  qty: DecimalText;
  price: DecimalText;
  fee: DecimalText;
  feeAsset: string;
}

/** Exports have neither trade ids nor milliseconds, so a fill is known by its terms and its second, in a sync too. */
export function binanceFills(): (trade: BinanceTrade) => HistoryFill {
  const idOf = numberedIds();
  return ({ at, base, quote, side, qty, price, fee, feeAsset }) => {
    const symbol = base + quote;
    const id = idOf([at.slice(0, 19), symbol, side, qty, price]);
    const fill: HistoryFill = { id, orderId: id, at, symbol, side, qty, price, fee, currency: quote };
    if (side === "sell") fill.sale = "long";
    if (fee !== "0" && feeAsset !== quote) fill.feeCurrency = feeAsset;
    if (fee !== "0" && feeAsset === base) fill.feeInAsset = true;
    return fill;
  };
}
