import { expect, test } from "vitest";
import { factsIn } from "./facts";

const facts = (tool: string, payload: unknown, args = {}) =>
  factsIn(tool, args, payload, (symbol) => symbol.replace("BTCUSD", "BTC/USD"));

test("a short is negative, and a pair has the account's spelling", () => {
  const held = [
    { symbol: "A", qty: "-3", side: "short" },
    { symbol: "B", qty: "3", side: "short" },
    { symbol: "BTCUSD", qty: "0.5", side: "long" },
  ];
  expect(facts("get_all_positions", held)).toEqual({ positions: { A: "-3", B: "-3", "BTC/USD": "0.5" } });
});

test("quotes are found in both shapes of snapshot", () => {
  const entry = { latestQuote: { bp: 1.5, ap: 2, t: "2026-01-05T15:00:00.123456789Z" } };
  const quote = { bid: "1.5", ask: "2", observedAt: entry.latestQuote.t };
  expect(facts("get_stock_snapshot", { A: entry, B: null })).toEqual({ quotes: { A: quote } });
  expect(facts("get_crypto_snapshot", { snapshots: { "BTC/USD": entry } })).toEqual({ quotes: { "BTC/USD": quote } });
  expect(facts("get_stock_snapshot", { A: entry }, { currency: "JPY" })).toEqual({});
});

test("a reply that cannot be read is not an empty account", () => {
  expect(facts("get_all_positions", undefined)).toEqual({});
  expect(facts("get_all_positions", [{ symbol: "A", qty: "many" }])).toEqual({});
  expect(facts("get_account_info", { cash: null })).toEqual({});
});
