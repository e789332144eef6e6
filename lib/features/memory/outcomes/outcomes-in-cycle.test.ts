import { expect, test } from "vitest";
import { importHistory } from "@/lib/features/history/import/import-history";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { readLayers } from "../layers/read-layers";
import { recallOutcomes } from "./recall-outcomes";
import { rememberTrade } from "./remember-trade";

async function setUp() {
  const desk = await openTestDesk();
  const lose = () =>
    rememberTrade(desk.gate, AGENT, {
      account: ACCOUNT,
      trade: { symbol: "ACME", direction: "long", net: "-40", strategy: "fade" },
    });
  const recall = async (fields = {}) =>
    (await recallOutcomes(desk.gate, AGENT, { account: ACCOUNT, symbol: "ACME", ...fields })).memories;
  return { desk, lose, recall };
}

test("imported beliefs are recalled once known, and never on top of their own trades", async () => {
  const { desk, lose, recall } = await setUp();
  await lose();
  const before = await desk.snapshot();
  const belief = (id, fields) => ({
    id,
    proposition: id,
    alpha: 3,
    beta: 1,
    sampleSize: 1,
    at: "2020-01-01T00:00:00.000Z",
    symbol: "ACME",
    ...fields,
  });
  const beliefs = [
    belief("own"),
    belief("covered", { strategy: "fade" }),
    belief("other", { symbol: "BOLT" }),
    belief("future", { at: "2999-01-01T00:00:00.000Z" }),
  ];
  const history = {
    format: "tradememory",
    venue: "tradememory",
    currency: "USD",
    fills: [],
    repeats: 0,
    skipped: {},
    reported: { trades: [], beliefs, plans: [] },
  };
  await importHistory(desk.gate, OPERATOR, { account: ACCOUNT, history });
  await importHistory(desk.gate, OPERATOR, { account: ACCOUNT, history });

  expect(await recall({ types: ["semantic"] })).toMatchObject([
    { id: "belief:imported/own", confidence: 0.75 },
    { id: "belief:ACME:fade", sampleSize: 1 },
  ]);
  expect(await recall({ types: ["semantic"], snapshotId: before.id })).toMatchObject([{ id: "belief:ACME:fade" }]);
  expect((await readLayers(desk.db, { account: ACCOUNT, symbol: "BOLT" })).semantic).toMatchObject([{ proposition: "other" }]);
  expect(await desk.propose(buy(1), { usedMemory: ["belief:imported/own"] })).toMatchObject({ flags: [] });
});

test("a trade or belief named as used is flagged only when it was not eligible", async () => {
  const { desk, lose, recall } = await setUp();
  const before = await desk.snapshot();
  await lose();
  const ids = (await recall()).map(({ id }) => id);
  expect(ids).toHaveLength(2);
  const flags = ["used_ineligible_memory"];
  for (const id of ids) {
    const usedMemory = [id];
    expect(await desk.propose(buy(1), { usedMemory, snapshotId: before.id })).toMatchObject({ flags });
    expect(await desk.propose(buy(1, "BOLT"), { usedMemory })).toMatchObject({ flags });
    expect(await desk.propose(buy(1), { usedMemory })).toMatchObject({ flags: [] });
  }
});
