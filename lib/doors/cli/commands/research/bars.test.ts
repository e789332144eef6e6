// @module-tag slow
import { expect, onTestFinished, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { recallOutcomes } from "@/lib/features/memory/outcomes/recall-outcomes";
import { rememberTrade } from "@/lib/features/memory/outcomes/remember-trade";
import { randomWalk } from "@/lib/features/research/bars/synthetic";
import { openScratch } from "@/testing/doors/scratch";
import { startFakeKlines } from "@/testing/fakes/fake-klines";

const HOUR = 3_600_000;
const hoursAgo = (hours) => (Math.floor(Date.now() / HOUR) - hours) * HOUR;

test("bars are fetched from a fake Binance", async () => {
  const scratch = openScratch();
  const fake = await startFakeKlines(randomWalk({ seed: 1, bars: 100, symbol: "BTCUSDT", startMs: hoursAgo(90) }));
  onTestFinished(fake.close);
  Object.assign(scratch.env, fake.env);
  expect(await scratch.json("research", "bars", "--symbol", "BTCUSDT", "--days", "2")).toMatchObject({
    bars: 48,
    gaps: { count: 0 },
  });
  expect(await scratch.run("research", "bars")).toMatchObject({ status: 2, err: expect.stringContaining("--symbol") });
});

test("once a file's bars are kept, recall prefers the trade that was made in today's regime", async () => {
  const scratch = openScratch();
  await scratch.addAccount("main", 1000);
  // The price climbs, falls from hour 500 to hour 700, and climbs again.
  const rows = Array.from({ length: 900 }, (_, i) => {
    const price = 1000 + (i < 500 ? i : i < 700 ? 1000 - i : i - 400);
    return [hoursAgo(900 - i), price, price + 1, price - 1, price].join();
  });
  const file = scratch.file("X_H1.csv", ["time,open,high,low,close", ...rows].join("\n"));
  const runtime = await openRuntime(readConfig(scratch.env), scratch.env);
  onTestFinished(runtime.close);
  const { gate } = runtime.desk;
  const trades = { before: [-50], climb: [450], stated: [460, { regime: "ranging" }], fall: [650] };
  for (const [id, [hour, context]] of Object.entries(trades)) {
    const [openedAt, closedAt] = [hour, hour + 1].map((each) => new Date(hoursAgo(900 - each)).toISOString());
    await rememberTrade(gate, COMMAND_LINE, {
      account: "main",
      trade: { id, symbol: "X", direction: "long", net: "5", openedAt, closedAt, context },
    });
  }
  async function recall(context) {
    const { memories } = await recallOutcomes(gate, COMMAND_LINE, { account: "main", symbol: "X", types: ["episodic"], context });
    return memories;
  }

  await scratch.json("research", "bars", file);
  expect((await recall())[0]).toMatchObject({ id: "fall", regime: null, compared: [] });

  await scratch.json("research", "bars", file, "--keep");
  const found = await recall({ regime: undefined });
  expect(found[0]).toMatchObject({ id: "climb", compared: ["regime", "volatilityRegime", "session", "atrD1", "atrH1"] });
  expect(Object.fromEntries(found.map(({ id, regime }) => [id, regime]))).toEqual({
    before: null,
    climb: "trending_up",
    stated: "ranging",
    fall: "trending_down",
  });
  expect((await recall({ regime: "trending_down" }))[0].id).toBe("fall");
});
