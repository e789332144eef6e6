// @module-tag slow
import { describe, expect, test } from "vitest";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { ACCOUNT, AGENT, OPERATOR } from "@/testing/support/desk";
import { takeSnapshot } from "../decide/take-snapshot";
import { enterSplit } from "../operate/enter-split";

const DAY = 86_400;
const ENTRY = { type: "order", symbol: "ACME", side: "buy", qty: 10 };
const BRACKET = { stopLoss: 95, takeProfit: 110 };
const SHORT = { side: "sell", stopLoss: 105, takeProfit: 90 };
const setStop = (stopLoss) => ({ type: "set_stop", symbol: "ACME", stopLoss });
const stopOf = ({ fake }) => fake.openOrders().find(({ type }) => type === "stop");

/** With `stop`, the position gets one that stands alone. */
async function holding({ stop, ...terms }) {
  const desk = await openAlpacaDesk({ requireStop: false, allowShort: true });
  await desk.propose("entry", { ...ENTRY, ...terms });
  if (stop) await desk.propose("stop", setStop(stop));
  return desk;
}

describe("after 90 days", () => {
  test.each([
    [BRACKET, ["limit 10 at 110", "stop 10 at 95"]],
    [SHORT, ["limit 10 at 90", "stop 10 at 105"]],
    [{ stop: 95 }, ["stop 10 at 95"]],
    [{ takeProfit: 110 }, ["limit 10 at 110"]],
  ])("the legs of %j are put back, each time and by any process", async (terms, legs) => {
    let desk = await holding(terms);
    for (let times = 0; times < 2; times++) {
      const before = desk.fake.openOrders().map(({ id }) => id);
      desk = await desk.openAnother();
      await desk.pass(90 * DAY);
      expect(desk.standing()).toEqual(legs);
      expect(desk.fake.openOrders().filter(({ id }) => before.includes(id))).toEqual([]);
    }
    expect(await desk.breaks()).toEqual([]);
  });

  test.each([[BRACKET], [{ stop: 95 }]])("a stop of %j that was moved comes back where it last stood", async (terms) => {
    const first = await holding(terms);
    await first.pass(30 * DAY);
    await first.propose("move", setStop(97));
    const desk = await first.openAnother();
    await desk.pass(60 * DAY);
    await desk.pass(30 * DAY);
    expect(desk.standing()).toContain("stop 10 at 97");
  });

  test("a stop is not forgotten while Alpaca cannot say why it ended", async () => {
    const desk = await holding(BRACKET);
    desk.fake.controls.fault({ route: "GET /v2/orders/*", fail: 503, times: Number.POSITIVE_INFINITY });
    await desk.pass(90 * DAY);
    desk.fake.controls.clearFaults();
    await desk.pass();
    expect(desk.standing()).toEqual(["limit 10 at 110", "stop 10 at 95"]);
  });

  test("a stop that someone else placed is not put back", async () => {
    const desk = await holding({});
    desk.fake.controls.outsideOrder({ symbol: "ACME", side: "sell", qty: 10, type: "stop", stop_price: 9, time_in_force: "gtc" });
    await desk.pass();
    await desk.pass(90 * DAY);
    expect(desk.standing()).toEqual([]);
  });
});

test("a stop that a person cancels at Alpaca stays off", async () => {
  const desk = await holding(BRACKET);
  await desk.pass(10 * DAY);
  desk.fake.controls.setStatus(stopOf(desk).id, "canceled");
  await desk.pass();
  await desk.pass(60);
  expect(desk.standing()).toEqual([]);
});

test("a stop that Alpaca rejects some time after taking it is put back", async () => {
  const desk = await holding({ stop: 95 });
  desk.fake.controls.setStatus(stopOf(desk).id, "rejected");
  await desk.pass();
  expect(desk.standing()).toEqual(["stop 10 at 95"]);
});

describe("a split", () => {
  async function overnight(desk, happen) {
    desk.fake.controls.market(false);
    await desk.pass(8 * 3600);
    happen(desk.fake.controls);
    await desk.pass();
    desk.fake.controls.market(true);
    await desk.pass(60);
  }

  test.each([
    [BRACKET, 2, "20", ["limit 20 at 55", "stop 20 at 47.5"]],
    [BRACKET, 3, "30", ["limit 30 at 36.67", "stop 30 at 31.67"]],
    [{ stopLoss: 80 }, 1.2, "12", ["stop 12 at 66.67"]],
    [BRACKET, 0.5, "5", ["limit 5 at 220", "stop 5 at 190"]],
    [BRACKET, 0.25, "2.5", ["limit 2 at 440", "stop 2 at 380"]],
    [SHORT, 2, "-20", ["limit 20 at 45", "stop 20 at 52.5"]],
    [SHORT, 0.5, "-5", ["limit 5 at 180", "stop 5 at 210"]],
    [{ stop: 95 }, 2, "20", ["stop 20 at 47.5"]],
    [{ stop: 84 }, 1.2, "12", ["stop 12 at 70"]],
    [{ stop: 95 }, 0.1, "1", ["stop 1 at 950"]],
    [{ side: "sell", stop: 105 }, 2, "-20", ["stop 20 at 52.5"]],
    [{ takeProfit: 110 }, 0.5, "5", ["limit 5 at 220"]],
  ])("of %j by %s leaves %s with legs at the new prices", async (terms, ratio, held, legs) => {
    const desk = await holding(terms);
    await overnight(desk, (controls) => controls.split("ACME", ratio));
    expect([desk.fake.positions(), desk.standing(), await desk.breaks()]).toEqual([{ ACME: held }, legs, []]);
  });

  test("does not divide a stop twice when Alpaca adjusts it before it lists the split", async () => {
    const desk = await holding({ stop: 95 });
    const { controls } = desk.fake;
    controls.split("ACME", 2);
    controls.fault({ route: "GET /v2/account/activities", fail: 503, times: Number.POSITIVE_INFINITY });
    await desk.pass();
    controls.clearFaults();
    await desk.pass();
    expect(desk.standing()).toEqual(["stop 20 at 47.5"]);
  });

  test("keeps a stop that Alpaca cancels on the evening before", async () => {
    const desk = await holding({ stop: 95 });
    desk.fake.controls.announceSplit("ACME", 0.5, 1);
    desk.fake.controls.setStatus(stopOf(desk).id, "canceled");
    await desk.pass();
    expect(desk.standing()).toEqual(["stop 10 at 95"]);
    await desk.pass(DAY / 2);
    await overnight(desk, (controls) => controls.split("ACME", 0.5));
    expect(desk.standing()).toEqual(["stop 5 at 190"]);
  });

  test("that cancels a bracket after all gives both legs back", async () => {
    const desk = await holding(BRACKET);
    await overnight(desk, (controls) => {
      controls.setStatus(stopOf(desk).id, "canceled");
      controls.split("ACME", 0.5);
    });
    expect(desk.standing()).toEqual(["limit 5 at 220", "stop 5 at 190"]);
  });

  test.each(["before", "after"])("that is listed late, and dated %s its shares were adopted, is applied once", async (dated) => {
    const desk = await holding(BRACKET);
    const { controls } = desk.fake;
    controls.market(false);
    controls.setStatus(stopOf(desk).id, "expired");
    controls.quote("ACME", { bid: 500, ask: 500 });
    controls.adjust({ positions: { ACME: 2 } });
    await desk.pass(10);
    const line = { symbol: "ACME", ...(dated === "before" && { created_at: desk.gate.now() }) };
    await desk.pass(60);
    for (const qty of ["-10", "2"]) controls.activity("SPLIT", { ...line, qty });
    await desk.pass(60);
    expect(desk.standing()).toEqual(["limit 2 at 550", "stop 2 at 475"]);
    expect((await desk.gate.load(ACCOUNT)).ledger.positions.ACME.qty).toBe("2");
  });

  test("rescales a stop that is owed", async () => {
    const desk = await holding(BRACKET);
    desk.fake.controls.fault({ route: "POST /v2/orders", fail: 403, skip: 1, times: Number.POSITIVE_INFINITY });
    await desk.propose("part", { type: "close", symbol: "ACME", qty: 4 });
    await overnight(desk, (controls) => {
      controls.split("ACME", 2);
      controls.clearFaults();
    });
    expect(desk.standing()).toEqual(["limit 12 at 55", "stop 12 at 47.5"]);
  });

  test("cancels a resting entry with legs, and protects what it had filled", async () => {
    const desk = await holding({ ...BRACKET, limitPrice: 99 });
    desk.fake.controls.fill(desk.fake.orders()[0].id, { qty: 3, price: 99 });
    await overnight(desk, (controls) => controls.split("ACME", 2));
    expect([desk.fake.positions(), desk.standing()]).toEqual([{ ACME: "6" }, ["limit 6 at 55", "stop 6 at 47.5"]]);
  });

  test("that an operator enters moves the legs too", async () => {
    const desk = await holding(BRACKET);
    const { controls } = desk.fake;
    controls.market(false);
    controls.quote("ACME", { bid: 50, ask: 50 });
    controls.adjust({ positions: { ACME: 20 } });
    await enterSplit(desk.gate, OPERATOR, { account: ACCOUNT, symbol: "ACME", ratio: "2" });
    expect(desk.standing()).toEqual(["limit 20 at 55", "stop 20 at 47.5"]);
  });
});

test("a short's stop is shown with the limit past which it does not fill", async () => {
  const desk = await holding(SHORT);
  const { context } = await takeSnapshot(desk.gate, AGENT, { account: ACCOUNT });
  expect(context).toContain("stop at 105 (a stop-limit, which does not fill beyond 107.63)");

  desk.fake.controls.quote("ACME", { bid: 108, ask: 108 });
  expect(desk.fake.positions()).toEqual({ ACME: "-10" });
  desk.fake.controls.quote("ACME", { bid: 107, ask: 107 });
  expect(desk.fake.positions()).toEqual({});
});
