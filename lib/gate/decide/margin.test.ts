import { describe, expect, test } from "vitest";
import { checkDatabase } from "@/db/checks/doctor";
import { readAccountSummary } from "@/lib/features/accounts/account-summary";
import { readTrace } from "@/lib/features/decisions/trace/trace";
import { readFixtureSource } from "@/lib/features/fixtures/from-decision/fixture-source";
import { saveFixture } from "@/lib/features/fixtures/from-decision/save-fixture";
import { replayable } from "@/lib/features/history/replay/replay-fills";
import { loadHistory } from "@/lib/features/history/trades/merge-history";
import { roundTripsOf } from "@/lib/features/history/trades/round-trips";
import { NOTICE_KINDS } from "@/lib/features/notify/notices";
import { readAttention } from "@/lib/features/overview/attention";
import { readOverview } from "@/lib/features/overview/overview";
import { ACCOUNT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { seededDraw } from "@/testing/support/saved-fixture";
import { compareWithVenue } from "../reconcile/compare-with-venue";
import { previewApproval } from "./preview-approval";

const sell = (qty, symbol = "ACME") => ({ ...buy(qty, symbol), side: "sell" });

/** 1,160 of equity, so that 50 ACME bought at 100 are liquidated at 80. */
async function openMarginDesk({ terms = {}, mandate = {}, ...options } = {}) {
  const desk = await openTestDesk({
    cash: "1160",
    leverage: "10",
    equityIntervalMs: 0,
    ...options,
    mandate: { maxLeverage: "8", allowShort: true, ...mandate },
  });
  const quote = (price, more = {}) => desk.paper.setQuotes([{ symbol: "ACME", bid: `${price}`, ask: `${price}`, ...more }]);
  await quote(100, { kind: "perpetual", maintenanceRate: "0.04", ...terms });
  const changeReads = (change) => desk.intercept((venue) => ({ read: async (...asked) => change(await venue.read(...asked)) }));
  return { ...desk, quote, changeReads, page: () => readAccountSummary(desk.db, OPERATOR, { account: ACCOUNT }) };
}

const without = (record, symbol) => Object.fromEntries(Object.entries(record).filter(([key]) => key !== symbol));

describe("what is shown", () => {
  test("the context does not put the pause after a liquidation down to an operator", async () => {
    const desk = await openMarginDesk();
    await desk.propose(buy(50));
    await desk.quote(79);
    await desk.snapshot();
    expect((await desk.snapshot()).context).toContain("Entries are halted (pause) until an operator resumes.");
  });

  test("a model reads equity and margin, and no cash", async () => {
    const desk = await openMarginDesk();
    const { settled } = await desk.propose(buy(50));
    const snapshot = await desk.snapshot();
    expect(snapshot).toMatchObject({
      equity: "1160",
      grossExposure: "5000",
      leverage: "4.3103",
      marginUsed: "500",
      available: "660",
      liquidationPrices: { ACME: "80" },
    });
    expect(snapshot.context).toContain("Equity 1160, margin used 500, free margin 660.");
    expect(snapshot.context).toContain("liquidated at a mark of 80");
    expect(snapshot.context + JSON.stringify(snapshot.layers)).not.toContain("3840");
    expect(settled).toMatchObject({ cash: "-3840", equity: "1160", marginUsed: "500", freeMargin: "660" });
  });

  test("pages have the same figures without a read of the venue", async () => {
    const desk = await openMarginDesk({ terms: { multiplier: "10", leverage: "5" } });
    await desk.propose(buy(5));
    await desk.quote(100, { mark: "98" });
    await desk.snapshot();
    expect(await desk.page()).toMatchObject({
      cash: "1160",
      margin: { equity: "1060", marginUsed: "980", freeMargin: "80", maintenance: "196" },
      marginIsEstimate: false,
      positions: [{ avgCost: "100", mark: "98", value: "4900", unrealised: "-100", liquidationPrice: "80", leverage: "5" }],
    });
    const overview = await readOverview(desk.db, OPERATOR, { range: "all", page: 1 }, desk.gate.now());
    expect(overview.limits).toMatchObject([{ leverage: { actual: "4.62", limit: "8" }, largestPosition: { actual: "4900" } }]);
    expect((await compareWithVenue(desk.gate, OPERATOR, ACCOUNT)).cash).toEqual({ ours: "1160", theirs: "1160", excess: "0" });
  });

  test("the venue's own liquidation price wins, and so does its word that there is none", async () => {
    const desk = await openMarginDesk();
    await desk.propose(buy(50));
    for (const [stated, shown] of [
      ["81.5", { ACME: "81.5" }],
      [null, {}],
    ]) {
      const restore = desk.changeReads((read) => ({
        ...read,
        portfolio: { ...read.portfolio, liquidationPrices: { ACME: stated } },
      }));
      expect((await desk.snapshot()).liquidationPrices).toEqual(shown);
      expect((await desk.page()).margin.liquidationPrices).toEqual(shown);
      restore();
    }
  });

  test("an approver sees the margin before and after, and a contract counts at its value toward the threshold", async () => {
    const desk = await openMarginDesk({ terms: { multiplier: "10" }, mandate: { approvalNotional: "4000" } });
    expect((await desk.propose(buy(2))).verdict).toBe("allowed");
    const { id, verdict } = await desk.propose(buy(3));
    expect(verdict).toBe("held");
    expect(await previewApproval(desk.gate, OPERATOR, id)).toMatchObject({
      current: { margin: { leverage: "1.7241", marginUsed: "200", freeMargin: "960", liquidationPrice: "43.75" } },
      marginAfter: { equity: "1160", leverage: "4.3103", marginUsed: "500", freeMargin: "660", liquidationPrice: "80" },
    });
  });

  test("`changed` has the names that it has on a cash account, and the trace marks the margin figures", async () => {
    const desk = await openMarginDesk();
    const { id: snapshotId } = await desk.snapshot();
    await desk.paper.fill(ACCOUNT, { symbol: "ACME", side: "buy", qty: "50", price: "100" });
    const { id, changed } = await desk.propose(buy(1), { snapshotId });
    expect(changed).toEqual(["cash", "available", "positions.ACME"]);
    const { state } = (await readTrace(desk.db, OPERATOR, { id })).judgings[0];
    expect(state.filter((row) => row.changed).map(({ key }) => key)).toEqual(
      expect.arrayContaining(["grossExposure", "leverage", "marginUsed", "liquidationPrices.ACME"]),
    );
    expect(state.map(({ key }) => key)).not.toContain("cash");
  });

  test("a model is told when the figures rest on an old mark", async () => {
    const desk = await openMarginDesk();
    await desk.propose(buy(50));
    expect((await desk.snapshot()).context).not.toContain("last mark");
    await desk.quote(100, { frozen: true });
    desk.clock.advanceMs(61_000);
    expect((await desk.snapshot()).context).toContain("These figures use the last mark of ACME, for want of a usable quote.");
  });
});

describe("a held symbol has no usable quote", () => {
  const loseQuote = (desk) => desk.changeReads((read) => ({ ...read, quotes: without(read.quotes, "ACME") }));

  test("entries in other symbols are judged on its last mark, and the approver and the account's page say so", async () => {
    const desk = await openMarginDesk({ mandate: { approvalNotional: "500" } });
    await desk.paper.fill(ACCOUNT, { symbol: "ACME", side: "buy", qty: "50", price: "100" });
    await desk.quote(90);
    const { id } = await desk.propose(buy(7, "BOLT"));
    expect((await previewApproval(desk.gate, OPERATOR, id)).unpriced).toEqual([]);
    expect((await desk.page()).unpriced).toEqual([]);
    loseQuote(desk);
    expect(await desk.propose(buy(8, "BOLT"))).toMatchObject({ verdict: "rejected", codes: ["leverage"] });
    expect(await previewApproval(desk.gate, OPERATOR, id)).toMatchObject({ outlook: "passes", unpriced: ["ACME"] });
    expect(await desk.page()).toMatchObject({ margin: { equity: "660" }, unpriced: ["ACME"] });
  });

  test("a quote that went stale before any read saw it is still its last", async () => {
    const desk = await openMarginDesk();
    await desk.propose(buy(50));
    desk.clock.advanceMs(5000);
    await desk.quote(85, { frozen: true });
    desk.clock.advanceMs(61_000);
    expect((await desk.snapshot()).equity).toBe("410");
    expect((await desk.propose(buy(1, "BOLT"))).codes).toContain("leverage");
  });

  test("a fall between two stored readings is not forgotten with the quote, and a small one is not stored", async () => {
    const desk = await openMarginDesk({ equityIntervalMs: 60_000 });
    await desk.propose(buy(50));
    const readings = (await desk.events("equity.read")).length;
    await desk.quote(99.9);
    await desk.snapshot();
    expect(await desk.events("equity.read")).toHaveLength(readings);
    await desk.quote(95);
    await desk.snapshot();
    loseQuote(desk);
    expect((await desk.snapshot()).equity).toBe("910");
  });

  test("if it has never had one, its profit is not taken for zero: entries wait, and exits go on", async () => {
    const desk = await openMarginDesk();
    const restore = loseQuote(desk);
    await desk.paper.fill(ACCOUNT, { symbol: "ACME", side: "buy", qty: "50", price: "100" });
    await desk.quote(90);
    const snapshot = await desk.snapshot();
    expect(snapshot).toMatchObject({ status: "unavailable", capacity: { BOLT: { buy: "0" } } });
    expect(snapshot.context).toContain("These figures use the cost of ACME, for want of any price.");
    expect(await desk.propose(buy(1, "BOLT"))).toMatchObject({ verdict: "abstained", codes: ["position_unpriced"] });
    expect(await desk.page()).toMatchObject({ marginIsEstimate: true, positions: [{ mark: null, unrealised: null }] });
    expect((await desk.propose(sell(5))).order.status).toBe("filled");
    expect((await desk.propose({ type: "close", symbol: "ACME", qty: "5" })).order.status).toBe("filled");
    restore();
    expect((await desk.propose(buy(1, "BOLT"))).verdict).toBe("allowed");
    expect((await checkDatabase(desk.db)).problems).toEqual([]);
  });

  test("a cash account's entries do not wait for it", async () => {
    const desk = await openMarginDesk({ leverage: undefined });
    loseQuote(desk);
    await desk.paper.fill(ACCOUNT, { symbol: "ACME", side: "buy", qty: "5", price: "100" });
    expect((await desk.propose(buy(1, "BOLT"))).verdict).toBe("allowed");
  });
});

describe("a stop must come before the liquidation price", () => {
  test.each([
    ["buy", "80", "79.99"],
    ["sell", "118.46", "118.47"],
  ])("of a %s", async (side, inside, beyond) => {
    const desk = await openMarginDesk();
    const rejected = await desk.propose({ ...buy(50), side, stopLoss: beyond });
    expect(rejected).toMatchObject({ verdict: "rejected", codes: ["stop_out_of_range"] });
    expect(rejected.summary).toContain(`stop at ${beyond} would lie beyond the liquidation price of ${inside}`);
    expect((await desk.propose({ ...buy(50), side, stopLoss: inside })).verdict).toBe("allowed");
  });

  test("as the position and the open entries leave it", async () => {
    const desk = await openMarginDesk();
    await desk.propose(buy(20));
    await desk.paper.control(ACCOUNT, { fills: "manual" });
    await desk.propose(buy(20));
    expect((await desk.propose({ ...buy(10), stopLoss: "79" })).codes).toEqual(["stop_out_of_range"]);
    expect((await desk.propose({ ...buy(5), stopLoss: "79" })).verdict).toBe("allowed");
  });

  test("at the size that is sent", async () => {
    const desk = await openMarginDesk({ mandate: { onBreach: "resize", maxPositionQty: "50" } });
    expect(await desk.propose({ ...buy(80), stopLoss: "80" })).toMatchObject({ verdict: "resized", order: { qty: "50" } });
  });

  test("when it is loosened, though a first stop may stand anywhere", async () => {
    const desk = await openMarginDesk();
    await desk.propose(buy(50));
    const verdicts = [];
    for (const stopLoss of ["70", "75", "90", "79", "80"])
      verdicts.push((await desk.propose({ type: "set_stop", symbol: "ACME", stopLoss })).verdict);
    expect(verdicts).toEqual(["allowed", "allowed", "allowed", "rejected", "allowed"]);
  });
});

describe("ticks", () => {
  test.each([
    [
      "buy",
      { limitPrice: "99.9", stopLoss: "95.1", takeProfit: "104.9" },
      { limitPrice: "99.5", stopLoss: "95.5", takeProfit: "104.5" },
    ],
    [
      "sell",
      { limitPrice: "100.1", stopLoss: "104.9", takeProfit: "95.1" },
      { limitPrice: "100.5", stopLoss: "104.5", takeProfit: "95.5" },
    ],
  ])("a %s is sent on the tick, and is a duplicate of itself", async (side, asked, sent) => {
    const desk = await openMarginDesk({ terms: { tick: "0.5" }, mandate: { duplicateWindowSeconds: 60 } });
    const order = { ...buy(1), side, ...asked };
    expect(await desk.propose(order)).toMatchObject({ verdict: "allowed", action: asked, onTick: sent });
    expect((await desk.events("order.placed"))[0].body.order.payload).toMatchObject(sent);
    expect((await desk.propose(order)).codes).toEqual(["duplicate_order"]);
  });

  test("a stop is moved toward the market, within the venue's significant figures", async () => {
    const desk = await openMarginDesk({ terms: { tick: "0.0001", significantFigures: 5 } });
    await desk.propose(sell(1));
    await desk.propose({ type: "set_stop", symbol: "ACME", stopLoss: "104.5678" });
    await desk.snapshot();
    expect((await desk.page()).positions[0].stops).toMatchObject([{ price: "104.56" }]);
  });

  test("a buy limit below the first tick is not sent at zero", async () => {
    const desk = await openMarginDesk({ terms: { tick: "0.5" } });
    expect((await desk.propose({ ...buy(1), limitPrice: "0.4" })).codes).toEqual(["unsupported_order"]);
  });
});

describe("marks", () => {
  test("with no bid, a position is worth at most the ask", async () => {
    const desk = await openMarginDesk({ leverage: undefined, terms: { kind: "option" } });
    await desk.propose(buy(10));
    const equities = [];
    for (const quote of [{ ask: "150" }, { ask: "5", mark: "9" }, { ask: "5", mark: "2" }, { ask: "1" }, { ask: "0" }]) {
      await desk.quote(0, quote);
      equities.push((await desk.snapshot()).equity);
    }
    expect(equities).toEqual(["1160", "210", "180", "170", "170"]);
  });

  test("the venue's mark counts however wide the quote is", async () => {
    const desk = await openMarginDesk();
    await desk.propose(buy(10));
    await desk.quote(90, { ask: "110", mark: "89" });
    expect((await desk.snapshot()).equity).toBe("1050");
  });
});

describe("a multiplier is never guessed", () => {
  test("a trade is booked by it, also while the instrument cannot be read", async () => {
    const desk = await openMarginDesk({ leverage: undefined, cash: "10000", terms: { kind: "future", multiplier: "10" } });
    await desk.propose({ type: "order", symbol: "ACME", side: "buy", notional: "3500", stopLoss: "95" });
    desk.changeReads((read) => ({ ...read, instruments: without(read.instruments, "ACME") }));
    await desk.quote(110);
    expect((await desk.snapshot()).equity).toBe("10300");
    expect(await desk.propose(buy(1))).toMatchObject({ verdict: "abstained", codes: ["instrument_unknown"] });
    expect((await desk.propose({ type: "close", symbol: "ACME" })).settled).toMatchObject({ cash: "10300" });
    expect((await desk.events("fill.booked"))[1].body).toMatchObject({
      multiplier: "10",
      trade: { entryPrice: "100", exitPrice: "110", size: "3000", net: "300" },
    });
    expect((await checkDatabase(desk.db)).problems).toEqual([]);
  });

  test("the account's history, which a report's replay reads, keeps it", async () => {
    const desk = await openMarginDesk({ terms: { kind: "future", multiplier: "10" } });
    await desk.propose(buy(3));
    await desk.quote(110);
    await desk.propose({ type: "close", symbol: "ACME" });
    const history = await loadHistory(desk.db, ACCOUNT);
    expect(roundTripsOf(history).net).toEqual({ USD: "300" });
    expect(replayable(history).fills.map(({ price }) => price)).toEqual(["1000", "1100"]);
  });

  test("a fill in a symbol that was never described waits, and the way out stays open", async () => {
    const desk = await openMarginDesk({ terms: { multiplier: "10" } });
    await desk.propose(buy(1, "BOLT"));
    await desk.paper.fill(ACCOUNT, { symbol: "ACME", side: "buy", qty: "2", price: "100" });
    const restore = desk.changeReads((read) => ({ ...read, instruments: without(read.instruments, "ACME") }));
    const snapshot = await desk.snapshot();
    expect(snapshot).toMatchObject({ status: "unavailable", equity: null, positions: { BOLT: "1" } });
    expect(snapshot.context).toContain("The venue has not said what a contract of ACME is worth");
    expect((await desk.propose({ type: "close", symbol: "BOLT" })).verdict).toBe("allowed");
    restore();
    expect(await desk.snapshot()).toMatchObject({
      status: "ready",
      equity: "1160",
      grossExposure: "2000",
      positions: { ACME: "2" },
    });
    expect(await desk.events("break.recorded")).toEqual([]);
  });
});

test.each([
  ["account_unsupported", "", (read, unsupported) => ({ ...read, unsupported })],
  [
    "instrument_unsupported",
    "ACME",
    (read, unsupported) => ({ ...read, instruments: { ...read.instruments, ACME: { ...read.instruments.ACME, unsupported } } }),
  ],
])("%s withholds entries and says what to change, and exits go on", async (code, symbol, change) => {
  const why = "It is in hedge mode. Choose one-way mode.";
  const desk = await openMarginDesk();
  await desk.propose(buy(5));
  const restore = desk.changeReads((read) => change(read, why));
  const snapshot = await desk.snapshot();
  expect(snapshot).toMatchObject({
    codes: [code],
    capacity: { ACME: { buy: "0", sell: "5" } },
    context: expect.stringContaining(why),
  });
  expect(await desk.propose(buy(1))).toMatchObject({
    verdict: "abstained",
    codes: [code],
    summary: expect.stringContaining("Choose one-way mode"),
  });
  expect((await desk.page()).unsupported).toEqual([{ symbol, why }]);
  const { items } = await readAttention(desk.db, OPERATOR, {}, desk.gate.now());
  expect(items).toMatchObject(symbol ? [] : [{ kind: "unsupported", why }]);
  expect((await desk.propose(sell(2))).verdict).toBe("allowed");
  expect((await desk.propose({ type: "close", symbol: "ACME" })).verdict).toBe("allowed");
  restore();
  expect((await desk.propose(buy(1))).verdict).toBe("allowed");
  expect((await desk.page()).unsupported).toEqual([]);
});

test("a price that hovers at a margin call makes one notice, and a new fall another", async () => {
  const desk = await openMarginDesk();
  await desk.propose(buy(50));
  const calls = [];
  // Maintenance is half of equity at 83.48, and 40% of it at 85.33.
  for (const price of [83.5, 83.4, 84, 83, 85.3, 83, 85.4, 83]) {
    await desk.quote(price);
    await desk.snapshot();
    calls.push((await desk.events("margin.called")).length);
  }
  expect(calls).toEqual([0, 1, 1, 1, 1, 1, 1, 2]);
  expect((await readAttention(desk.db, OPERATOR, {}, desk.gate.now())).items).toMatchObject([{ kind: "margin_call" }]);
  const [first] = await NOTICE_KINDS.margin_call.word(await desk.events("margin.called"), desk.db);
  expect(first.lines[0]).toContain("Maintenance margin is 166.8, over half of equity of 330.");
  expect((await checkDatabase(desk.db)).problems).toEqual([]);
});

test.each([
  ["leverage", buy(5), {}],
  ["gross_exposure", buy(2), { mandate: { maxGrossExposure: "6000" } }],
  ["stop_out_of_range", { ...buy(2), stopLoss: "70.1" }, { terms: { tick: "0.5" } }],
  ["below_minimum", buy(1), { terms: { minNotional: "1500" } }],
  [
    "margin_tier",
    buy(2),
    {
      terms: {
        tiers: [
          { from: "0", maintenanceRate: "0.01" },
          { from: "6000", maintenanceRate: "0.1", maxLeverage: "5" },
        ],
      },
    },
  ],
])(
  "a decision that failed %s on margin can be saved as a scenario",
  { tags: "slow" },
  async (code, action, { terms, mandate }) => {
    const desk = await openMarginDesk({ terms: { multiplier: "10", ...terms }, mandate });
    await desk.propose(buy(5));
    const source = await readFixtureSource(desk.db, OPERATOR, await desk.propose(action));
    // A venue's minimum and tiers are public, so they would give the scale away.
    const exact = code === "below_minimum" || code === "margin_tier";
    expect(await saveFixture(source, seededDraw(1))).toMatchObject({ verdict: "rejected", codes: [code], exact });
  },
);
