import { type DecimalText, dec } from "./decimal";
import type { RoundTrip } from "./trade";

type Terms = Pick<RoundTrip, "direction" | "entryPrice" | "size" | "net">;

/** Net over what the peak position would have lost at the stop. Null unless the stop is on the losing side of the entry. */
export function rMultiple({ direction, entryPrice, size, net }: Terms, stop: DecimalText | null | undefined): number | null {
  if (!stop || entryPrice === null || size === null || dec(stop).lte(0)) return null;
  const distance = direction === "long" ? dec(entryPrice).minus(stop) : dec(stop).minus(entryPrice);
  const risk = distance.times(size);
  return risk.gt(0) ? Number(dec(net).times(entryPrice).div(risk).toFixed(4, 1)) || 0 : null;
}
