// @module-tag slow
import { describe, expect, test } from "vitest";
import { readEvents } from "@/db/log";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { ACCOUNT, OPERATOR } from "@/testing/support/desk";
import { halt } from "../operate/halt";

const ENTRY = { type: "order", symbol: "ACME", side: "buy", qty: 10 };
const PART = { type: "close", symbol: "ACME", qty: 4 };
const SUBMIT = "POST /v2/orders";
const setStop = (stopLoss) => ({ type: "set_stop", symbol: "ACME", stopLoss });
const posts = ({ fake }) => fake.requests().filter(({ method }) => method === "POST").length;
const stateOf = (desk) => desk.gate.load(ACCOUNT);

async function holding(terms) {
  const desk = await openAlpacaDesk({ requireStop: false, allowShort: true });
  await desk.propose("entry", { ...ENTRY, ...terms });
  return desk;
}

describe("a stop that Alpaca refuses to take back", () => {
  async function refused(terms = { stopLoss: 95 }) {
    const desk = await holding(terms);
    desk.fake.controls.fault({ route: SUBMIT, fail: 403, skip: 1, times: Number.POSITIVE_INFINITY });
    await desk.propose("part", PART);
    expect([desk.standing(), await desk.breaks()]).toEqual([[], ["unprotected"]]);
    return desk;
  }

  test("is tried ever more slowly, adds nothing to the log, and stands once Alpaca takes it", async () => {
    const desk = await refused();
    const instructionEvents = async () =>
      (await readEvents(desk.db, 0, Number.MAX_SAFE_INTEGER)).filter(({ type }) => type.startsWith("instruction.")).length;
    const [sent, logged] = [posts(desk), await instructionEvents()];
    for (let passes = 0; passes < 40; passes++) await desk.pass(6);
    expect(posts(desk) - sent).toBeGreaterThan(3);
    expect(posts(desk) - sent).toBeLessThan(12);
    expect([await instructionEvents(), (await stateOf(desk)).unprotected]).toEqual([logged, ["ACME"]]);

    desk.fake.controls.clearFaults();
    const next = await desk.openAnother();
    await next.pass(60);
    expect([next.standing(), await next.breaks()]).toEqual([["stop 6 at 95"], ["unprotected"]]);
    expect(await stateOf(next)).toMatchObject({ unprotected: [], instructions: {} });
  });

  test("clears an entry that someone has placed in the meantime", async () => {
    const desk = await refused();
    desk.fake.controls.clearFaults();
    desk.fake.controls.outsideOrder({ symbol: "ACME", side: "buy", qty: 1, type: "limit", limit_price: 9, time_in_force: "gtc" });
    await desk.pass(10);
    expect(desk.standing()).toEqual(["stop 6 at 95"]);
  });

  test.each([
    ["sold", ({ controls }) => controls.outsideFill({ symbol: "ACME", side: "sell", qty: 6 })],
    ["gone without a fill", ({ controls }) => controls.adjust({ positions: { ACME: 0 } })],
    ["turned short without a fill", ({ controls }) => controls.adjust({ positions: { ACME: -3 } })],
  ])("is given up once the position is %s", async (_, happen) => {
    const desk = await refused();
    desk.fake.controls.clearFaults();
    happen(desk.fake);
    for (const seconds of [10, 40, 60]) await desk.pass(seconds);
    expect([desk.standing(), Object.keys((await stateOf(desk)).instructions)]).toEqual([[], []]);
  });

  test("gives way to the agent's own stop, which keeps the target", async () => {
    const desk = await refused({ stopLoss: 95, takeProfit: 110 });
    desk.fake.controls.clearFaults();
    await desk.propose("tighter", setStop(97));
    await desk.pass(60);
    expect(desk.standing()).toEqual(["limit 6 at 110", "stop 6 at 97"]);
  });

  test("is still owed when the agent's own stop is refused too", async () => {
    const desk = await refused();
    expect((await desk.propose("tighter", setStop(97))).summary).toContain("The venue refused it.");
    desk.fake.controls.clearFaults();
    await desk.pass(60);
    expect(desk.standing()).toEqual(["stop 6 at 95"]);
  });

  test.each([
    [{ stopLoss: 95 }, 90, "stop 6 at 89.99"],
    [{ side: "sell", stopLoss: 105 }, 110, "stop 6 at 110.01"],
  ])("goes just beyond a price that has passed it: %j", async (terms, price, stop) => {
    const desk = await refused(terms);
    desk.fake.controls.clearFaults();
    desk.fake.controls.quote("ACME", { bid: price, ask: price });
    await desk.pass(10);
    expect(desk.standing()).toEqual([stop]);
  });

  test("cannot be kept off by a far limit order, or loosened under a halt, and holds entries back", async () => {
    const desk = await refused();
    desk.fake.controls.clearFaults();
    const far = await desk.propose("far", { ...ENTRY, side: "sell", qty: 6, limitPrice: 150 });
    expect([far.codes, (await desk.propose("more", ENTRY)).codes]).toEqual([["protective_stop"], ["exit_under_way"]]);
    desk.fake.controls.rateLimit(200);
    await halt(desk.gate, OPERATOR, { account: ACCOUNT, level: "pause" });
    expect((await desk.propose("looser", setStop(90))).codes).toEqual(["stop_loosened"]);
  });

  test("is not moved on a quote that is wide", async () => {
    const desk = await refused();
    desk.fake.controls.clearFaults();
    desk.fake.controls.quote("ACME", { bid: 60, ask: 100 });
    await desk.pass(10);
    expect(desk.standing()).toEqual([]);
    desk.fake.controls.quote("ACME", { bid: 99, ask: 100 });
    await desk.pass(60);
    expect(desk.standing()).toEqual(["stop 6 at 95"]);
  });
});

test("less than a share is a break, and is not tried for ever", async () => {
  const desk = await holding({ stopLoss: 95 });
  await desk.propose("part", { ...PART, qty: "9.5" });
  await desk.pass(10);
  expect([await desk.breaks(), Object.keys((await stateOf(desk)).instructions)]).toEqual([["unprotected"], []]);
});

describe("a partial close", () => {
  test("gives each target back, the nearest first", async () => {
    const desk = await holding({ qty: 6, stopLoss: 95, takeProfit: 120 });
    await desk.propose("more", { ...ENTRY, qty: 4, stopLoss: 95, takeProfit: 110 });
    await desk.propose("part", { ...PART, qty: 3 });
    expect(desk.standing()).toEqual(["limit 3 at 120", "limit 4 at 110", "stop 3 at 95", "stop 4 at 95"]);

    await desk.pass(60);
    await desk.propose("again", PART);
    expect([desk.fake.positions(), desk.standing()]).toEqual([{ ACME: "3" }, ["limit 3 at 110", "stop 3 at 95"]]);
  });

  test("gives back a target that had no stop, and a later stop joins it", async () => {
    const desk = await holding({ takeProfit: 110 });
    await desk.propose("part", PART);
    expect(desk.standing()).toEqual(["limit 6 at 110"]);
    await desk.propose("stop", setStop(95));
    expect(desk.standing()).toEqual(["limit 6 at 110", "stop 6 at 95"]);
  });

  test("gives the stop back alone if Alpaca refuses the pair", async () => {
    const desk = await holding({ stopLoss: 95, takeProfit: 110 });
    desk.fake.controls.fault({ route: SUBMIT, fail: 422, skip: 1 });
    await desk.propose("part", PART);
    expect(desk.standing()).toEqual(["stop 6 at 95"]);
  });

  test("leaves a target that cannot be cancelled to drop the stop", async () => {
    const desk = await holding({ stopLoss: 95, takeProfit: 110 });
    await desk.propose("part", PART);
    const decision = await desk.propose("drop", { type: "cancel", requestId: "part", leg: "takeProfit" });
    expect(decision).toMatchObject({ verdict: "rejected", codes: ["protective_stop"] });
  });

  test("that waits for the open leaves the other shares their legs", async () => {
    const desk = await holding({ stopLoss: 95, takeProfit: 110 });
    desk.fake.controls.market(false);
    await desk.propose("part", PART);
    await desk.pass(60);
    expect(desk.standing()).toEqual(["limit 6 at 110", "market 4 at 0", "stop 6 at 95"]);
    desk.fake.controls.market(true);
    await desk.pass(60);
    expect([desk.standing(), await desk.breaks()]).toEqual([["limit 6 at 110", "stop 6 at 95"], []]);
  });

  test("whose limit the price has left takes the stop off only its own shares", async () => {
    const desk = await holding({ stopLoss: 95 });
    desk.fake.controls.fills("manual");
    await desk.propose("part", { ...ENTRY, side: "sell", qty: 1, limitPrice: 100 });
    await desk.pass(60);
    const sent = posts(desk);
    await desk.pass(60);
    expect([desk.standing(), posts(desk)]).toEqual([["limit 1 at 100", "stop 9 at 95"], sent]);
    await desk.propose("undo", { type: "cancel", requestId: "part" });
    expect(desk.standing()).toEqual(["stop 1 at 95", "stop 9 at 95"]);
  });

  test("gives a stop to the shares that a resting exit does not hold", async () => {
    const desk = await holding({ qty: 6, stopLoss: 95 });
    await desk.propose("more", { ...ENTRY, qty: 4 });
    await desk.propose("resting", { ...ENTRY, side: "sell", qty: 4, limitPrice: 120 });
    await desk.propose("part", { ...PART, qty: 2 });
    expect([desk.fake.positions(), desk.standing()]).toEqual([{ ACME: "8" }, ["limit 4 at 120", "stop 4 at 95"]]);
  });
});

describe("moving a stop", () => {
  const BRACKET = { stopLoss: 95, takeProfit: 110 };

  test("falls back to cancel and place when Alpaca answers 200 and then rejects the replacement", async () => {
    const desk = await holding(BRACKET);
    desk.fake.controls.replaces("reject");
    await desk.propose("move", setStop(97));
    expect([desk.standing(), await desk.breaks()]).toEqual([["limit 10 at 110", "stop 10 at 97"], []]);
  });

  test.each(["auto", "reject"])("is not done while the replace is pending, and ends moved under %s", async (mode) => {
    const desk = await holding(BRACKET);
    desk.fake.controls.replaces("manual");
    await desk.propose("move", setStop(97));
    expect(Object.keys((await stateOf(desk)).instructions)).toHaveLength(1);
    desk.fake.controls.replaces(mode);
    desk.fake.controls.replaces("manual");
    await desk.pass();
    expect([desk.standing(), (await stateOf(desk)).instructions]).toEqual([["limit 10 at 110", "stop 10 at 97"], {}]);
  });

  test("places nothing when the old stop fills during the replace", async () => {
    const desk = await holding(BRACKET);
    desk.fake.controls.replaces("manual");
    await desk.propose("move", setStop(97));
    desk.fake.controls.fill(desk.fake.openOrders().find(({ status }) => status === "pending_replace").id);
    desk.fake.controls.replaces("auto");
    await desk.pass();
    expect([desk.fake.positions(), desk.standing(), (await stateOf(desk)).instructions]).toEqual([{}, [], {}]);
  });

  async function withAcceptedStop() {
    const desk = await holding({});
    desk.fake.controls.market(false);
    await desk.propose("stop", setStop(95));
    expect(desk.fake.openOrders()).toMatchObject([{ status: "accepted" }]);
    return desk;
  }

  test("that was placed after the close cancels it and places another", async () => {
    const desk = await withAcceptedStop();
    expect((await desk.propose("move", setStop(97))).summary).not.toContain("refused");
    expect([desk.standing(), await desk.breaks()]).toEqual([["stop 10 at 97"], []]);
  });

  test("puts the old one back, and says so, if the new one is refused after the cancel", async () => {
    const desk = await withAcceptedStop();
    desk.fake.controls.fault({ route: SUBMIT, fail: 422 });
    expect((await desk.propose("move", setStop(97))).summary).toContain("The venue refused it.");
    expect(desk.standing()).toEqual(["stop 10 at 95"]);
  });

  test("to a price that Alpaca cannot take cancels nothing", async () => {
    const desk = await withAcceptedStop();
    expect((await desk.propose("move", setStop("97.001"))).summary).toContain("The venue refused it.");
    expect(desk.fake.orders().filter(({ status }) => status === "canceled")).toEqual([]);
  });
});
