import { expect, test } from "vitest";
import { symbolSchema } from "./names";

test.each(["AAPL", "BTC/USD", "@107", "币安人生USDT", "这是测试币456", "１２３４５６", "ビットコーイン"])(
  "%s is a symbol",
  (symbol) => {
    expect(symbolSchema.parse(symbol)).toBe(symbol);
  },
);

test.each([
  ["a control character", "\u0085"],
  ["a line break", "\n"],
  ["a line separator", "\u2028"],
  ["a no-break space", "\u00a0"],
  ["an ideographic space", "\u3000"],
  ["a zero-width space", "\u200b"],
  ["a change of direction", "\u202e"],
  ["a Hangul filler, which is a letter", "\u3164"],
  ["a blank Braille pattern", "\u2800"],
  ["a variation selector", "\ufe0f"],
  ["an accent that could be joined to its letter", "\u0301"],
  ["half of a surrogate pair", "\ud800"],
  ["a full-width form of an ASCII letter", "Ａ"],
])("a symbol cannot hold %s", (_, character) => {
  for (const symbol of [`A${character}B`, `${character}A`, `A${character}`])
    expect(symbolSchema.safeParse(symbol).success).toBe(false);
});
