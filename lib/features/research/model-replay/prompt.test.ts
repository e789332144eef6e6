// @module-tag slow
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { listTrades } from "@/lib/features/history/trades/trade-store";
import { inAndOut, openReplay } from "@/testing/support/model-replay";
import type { Bars } from "../bars/bar";
import { randomWalk } from "../bars/synthetic";

vi.setConfig({ testTimeout: 60_000 });

const COLUMNS = ["open", "high", "low", "close", "volume"] as const;

test("changing later bars changes no earlier prompt or trade", async () => {
  const [window, count] = [103, 108];
  async function seen(bars: Bars, mask: boolean, upTo: number) {
    const { run, prompts, desk } = await openReplay(bars, inAndOut, { window, mask, memory: "on" });
    await run();
    const to = new Date((bars.openTimeMs[upTo] as number) + 1).toISOString();
    return { prompts, trades: await listTrades(desk.db, { account: "replay-r-memory", to }) };
  }
  const cuts = fc.integer({ min: window, max: count - 2 });
  await fc.assert(
    fc.asyncProperty(fc.nat(1000), cuts, fc.boolean(), async (seed, cut, mask) => {
      const [bars, changed] = [randomWalk({ seed, bars: count }), randomWalk({ seed: seed + 1, bars: count })];
      for (const column of COLUMNS) changed[column].set(bars[column].subarray(0, cut));
      const [one, other] = [await seen(bars, mask, cut), await seen(changed, mask, cut)];
      const earlier = cut - window + 1;
      expect(other.prompts.slice(0, earlier)).toEqual(one.prompts.slice(0, earlier));
      expect(other.trades).toEqual(one.trades);
      expect(other.prompts[earlier]).not.toBe(one.prompts[earlier]);
    }),
    { seed: 8, numRuns: 8, endOnFailure: true },
  );
});

test.each([true, false])(
  "with masking %s, prompts hide the symbol, the dates and the price level, or show them",
  async (mask) => {
    const bars = randomWalk({ seed: 3, bars: 8, symbol: "BTCUSDT", startMs: Date.UTC(2021, 4, 19), startPrice: 43_210 });
    const mandate = {
      symbols: ["BTCUSDT", "ETHUSDT"],
      instructions: "Bitcoin fell on 19 May.",
      flipCooldownDays: 2,
      timezone: "Asia/Tokyo",
    };
    // The model's own guess must not come back either.
    const guessing = (prompt: string) => inAndOut(prompt).replace("Scripted.", "This is BTCUSDT on 2021-05-19.");
    const { run, prompts } = await openReplay(bars, guessing, { mask, mandate, memory: "both", cash: "100000" });
    await run();
    const all = prompts.join("\n");
    for (const withTime of ["held since", "cooling down until", ", closed "]) expect(all).toContain(withTime);
    for (const real of [/Tokyo/, /BTC/, /ETH/, /Bitcoin/, /May/, /2021-/, /\d\d:\d\d/, /,43210,/])
      expect(real.test(all), `${real}`).toBe(!mask);
  },
);

test("a masked prompt is the same for another symbol, year and price level", async () => {
  async function promptsOf(symbol: string, year: number, startPrice: number) {
    const bars = randomWalk({ seed: 3, bars: 6, symbol, startMs: Date.UTC(year, 4, 19), startPrice });
    const { run, prompts } = await openReplay(bars, inAndOut, { mask: true, memory: "on" });
    await run();
    return prompts;
  }
  const prompts = await promptsOf("BTCUSDT", 2021, 64);
  expect(prompts[0]).toContain("T-2h,100,");
  expect(await promptsOf("XAUUSD", 2013, 1024)).toEqual(prompts);
});

test("a limit in units does not spell the real price in a masked prompt", async () => {
  const bars = randomWalk({ seed: 3, bars: 4, symbol: "BTCUSDT", startPrice: 43_210 });
  const { run, prompts } = await openReplay(bars, inAndOut, {
    mask: true,
    mandate: { symbols: ["BTCUSDT"], maxPositionQty: "1" },
  });
  const { notes } = await run();
  expect(prompts[0]).not.toMatch(/\b432\.1\b/);
  expect(prompts[0]).toMatch(/\b400\b/);
  expect(notes.join()).toContain("maxPositionQty");
});
