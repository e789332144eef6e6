import type { Rate } from "./report";

const Z_95 = 1.959964;

/** Wilson's interval, which stays meaningful at 0 of n and n of n. */
export function rateOf(count: number, of: number): Rate {
  if (of === 0) return { count, of, interval: null };
  const squared = Z_95 ** 2;
  const centre = (count + squared / 2) / (of + squared);
  const reach = (Z_95 * Math.sqrt((count * (of - count)) / of + squared / 4)) / (of + squared);
  return { count, of, interval: { low: count === 0 ? 0 : centre - reach, high: count === of ? 1 : centre + reach } };
}
