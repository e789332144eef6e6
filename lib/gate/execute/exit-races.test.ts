// @module-tag slow
import { describe, expect, test } from "vitest";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { AGENT } from "@/testing/support/desk";
import { readDecision } from "../decide/read-decision";

const LONG = { type: "order", symbol: "ACME", side: "buy", qty: 10, stopLoss: 95, takeProfit: 110 };
const SHORT = { ...LONG, side: "sell", stopLoss: 105, takeProfit: 90 };
const CLOSE = { type: "close", symbol: "ACME" };
const exitsSent = ({ fake }) => fake.orders().filter(({ type, order_class }) => type === "market" && order_class === "");

async function holding(entry, rules = {}) {
  const desk = await openAlpacaDesk({ allowShort: true, ...rules });
  expect((await desk.propose("entry", entry)).order.status).toBe("filled");
  return desk;
}

/** Returns whether a stop stood. */
function fillStop({ fake }) {
  const stop = fake.openOrders().find(({ type }) => type === "stop");
  if (stop) fake.controls.fill(stop.id);
  return stop !== undefined;
}

describe.each([
  ["long", LONG, "6"],
  ["short", SHORT, "-6"],
])("a %s position", (_, entry, rest) => {
  test("ends flat with no exit sent, whichever request of a close its stop fills before", { timeout: 60_000 }, async () => {
    let nth = 0;
    for (let filled = true; filled; ) {
      const desk = await holding(entry);
      filled = false;
      desk.fake.controls.beforeRequest(++nth, () => {
        filled = fillStop(desk);
      });
      await desk.propose("out", CLOSE);
      await desk.pass();
      const found = [desk.fake.positions(), desk.standing(), exitsSent(desk).length];
      expect(found, `request ${nth}`).toEqual([{}, [], filled ? 0 : 1]);
    }
    expect(nth).toBeGreaterThan(6);
  });

  test("is not closed again when its stop has filled and the fills cannot be read", async () => {
    const desk = await holding(entry);
    desk.fake.controls.fault({ route: "GET /v2/account/activities", fail: 503, times: Number.POSITIVE_INFINITY });
    fillStop(desk);
    await desk.pass();
    await desk.propose("out", CLOSE);
    desk.fake.controls.clearFaults();
    await desk.pass();
    await desk.pass();
    expect([desk.fake.positions(), exitsSent(desk)]).toEqual([{}, []]);
    expect((await desk.propose("out", CLOSE)).order.status).toBe("cancelled");
  });

  test("keeps its stop and its target after a partial close", async () => {
    const desk = await holding(entry);
    expect((await desk.propose("part", { ...CLOSE, qty: 4 })).message).not.toContain("take-profit");
    expect([desk.fake.positions(), desk.standing()]).toEqual([
      { ACME: rest },
      [`limit 6 at ${entry.takeProfit}`, `stop 6 at ${entry.stopLoss}`],
    ]);

    expect((await desk.propose("rest", { ...CLOSE, qty: 50 })).message).not.toContain("take-profit");
    expect([desk.fake.positions(), desk.standing(), await desk.breaks()]).toEqual([{}, [], []]);
  });

  test("gets its legs back when the close is refused", async () => {
    const desk = await holding(entry);
    desk.fake.controls.fault({ route: "POST /v2/orders", fail: 403 });
    expect((await desk.propose("out", CLOSE)).order.status).toBe("refused");
    expect(desk.standing()).toEqual([`limit 10 at ${entry.takeProfit}`, `stop 10 at ${entry.stopLoss}`]);
  });
});

const BARE = { type: "order", symbol: "ACME", side: "buy", qty: 10 };

test.each([
  ["its fills cannot be read", (controls) => controls.fault({ route: "GET /v2/account/activities", fail: 503, times: 99 })],
  ["its orders cannot be read", (controls) => controls.fault({ route: "GET /v2/orders", fail: 503, times: 99 })],
  ["its orders fail after the verdict", (controls) => controls.fault({ route: "GET /v2/orders", fail: 503, skip: 1, times: 1 })],
])("a close with nothing in its way goes out although %s", async (_, fail) => {
  const desk = await holding(BARE, { requireStop: false });
  fail(desk.fake.controls);
  await desk.propose("out", CLOSE);
  expect(desk.fake.positions()).toEqual({});
});

test("a close whose way never clears is not placed, leaves the stop, and sells once when repeated", async () => {
  const desk = await holding({ ...LONG, qty: 6 }, { requireStop: false, settleGraceSeconds: 20 });
  await desk.propose("more", { ...BARE, qty: 4 });
  await desk.propose("resting", { ...BARE, side: "sell", qty: 4, limitPrice: 120 });
  desk.fake.controls.cancels("manual");
  const { id } = await desk.propose("out", CLOSE);
  await desk.pass(49);
  expect((await desk.propose("out", CLOSE)).order.status).toBe("pending");

  await desk.pass(1);
  expect((await readDecision(desk.gate, AGENT, id)).order.status).toBe("not_placed");
  desk.fake.controls.cancels("auto");
  // A new minute, since the waiting has used up the rate limit.
  await desk.pass(61);
  expect([desk.fake.positions(), desk.standing()]).toEqual([{ ACME: "10" }, ["limit 6 at 110", "stop 6 at 95"]]);

  expect(await desk.propose("out", CLOSE)).toMatchObject({ replayed: false, order: { status: "filled", qty: "10" } });
  expect([desk.fake.positions(), desk.standing()]).toEqual([{}, []]);
});
