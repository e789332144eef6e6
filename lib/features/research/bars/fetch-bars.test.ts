import { mkdtempSync, rmSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startFakeKlines } from "@/testing/fakes/fake-klines";
import { cachePathOf } from "./cache";
import { sliceBars } from "./columns";
import { fetchBars } from "./fetch-bars";
import { randomWalk } from "./synthetic";

const HOUR = 3_600_000;

/** It is half past, in bar 3000. */
async function setUp({ binanceBehindMs = 0, seed = 1, listed = "BTCUSDT" } = {}) {
  const market = randomWalk({ seed, bars: 3100, symbol: listed });
  const time = { nowMs: market.openTimeMs[3000] + HOUR / 2 };
  const fake = await startFakeKlines(market, () => time.nowMs - binanceBehindMs);
  const cacheDir = mkdtempSync(join(tmpdir(), "countersign-bars-"));
  onTestFinished(() => fake.close().then(() => rmSync(cacheDir, { recursive: true })));
  const waits = [];
  const context = { env: fake.env, cacheDir, clock: { nowMs: () => time.nowMs }, sleep: async (ms) => void waits.push(ms) };
  return {
    market,
    time,
    fake,
    waits,
    cacheDir,
    closes: async (days, { symbol = "btc/usdt", ...other } = {}) =>
      (await fetchBars({ symbol, days }, { ...context, ...other })).close.join(),
    expected: (from, to) => sliceBars(market, { from, to }).close.join(),
    pages: () => fake.requests.filter(({ url, status }) => url.pathname.endsWith("klines") && status === 200).length,
  };
}

test("pages are joined, and the bar that is still open is left out", async () => {
  const { closes, expected, pages } = await setUp();
  expect(await closes(100)).toBe(expected(600, 3000));
  expect(pages()).toBe(3);
});

test("a pair outside ASCII is fetched and cached", async () => {
  const { closes, expected, pages } = await setUp({ listed: "币安人生USDT" });
  for (const symbol of ["币安人生/usdt", "币安人生USDT"]) expect(await closes(1, { symbol })).toBe(expected(2976, 3000));
  expect(pages()).toBe(1);
});

test("a fast clock here does not make an open bar pass for closed", async () => {
  const { closes, expected } = await setUp({ binanceBehindMs: HOUR });
  expect(await closes(1)).toBe(expected(2976, 2999));
});

test("the cache is extended at either end, and answers alone when it can", async () => {
  const { closes, expected, pages, time, fake } = await setUp();
  await closes(50);
  time.nowMs += 5 * HOUR;
  expect(await closes(60)).toBe(expected(1565, 3005));
  expect(pages()).toBe(4);
  fake.fail({ answer: "drop" });
  expect(await closes(55)).toBe(expected(1685, 3005));
});

test("a 429 is waited out for as long as it asks", async () => {
  const { closes, expected, fake, waits } = await setUp();
  fake.fail({ after: 2, times: 1, answer: { status: 429, body: { code: -1003 }, headers: { "retry-after": 7 } } });
  expect(await closes(100)).toBe(expected(600, 3000));
  expect(waits).toEqual([7000]);
});

test("a fetch that fails goes on from its last page", async () => {
  const { closes, expected, fake, pages } = await setUp();
  fake.fail({ after: 3, answer: { status: 503, body: null } });
  await expect(closes(100)).rejects.toThrow("Binance answered 503");
  fake.mend();
  expect(await closes(100)).toBe(expected(600, 3000));
  expect(pages()).toBe(3);
});

test("a damaged cache, or another address's, is not used", async () => {
  const [first, second] = [await setUp(), await setUp({ seed: 2 })];
  await first.closes(2);
  truncateSync(cachePathOf(first.cacheDir, "BTCUSDT", "1h", "binance"), 500);
  expect(await first.closes(2)).toBe(first.expected(2952, 3000));
  expect(await second.closes(2, { cacheDir: first.cacheDir })).toBe(second.expected(2952, 3000));
});

test("an unknown pair, a bad request and an impossible bar are refused", async () => {
  const { closes, market } = await setUp();
  await expect(closes(1, { symbol: "NOPE" })).rejects.toThrow("NOPE: Binance answered 400 (Invalid symbol.)");
  await expect(closes(1, { symbol: "../x" })).rejects.toThrow("symbol: expected one of Binance's pairs");
  await expect(closes(0)).rejects.toThrow("days");
  market.high[2990] = 0.01;
  await expect(closes(1)).rejects.toThrow("the high, 0.01, is below");
});
