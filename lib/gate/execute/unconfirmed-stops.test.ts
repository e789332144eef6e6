// @module-tag slow
import { describe, expect, test } from "vitest";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";

const ENTRY = { type: "order", symbol: "ACME", side: "buy", qty: 10 };
const BRACKET = { stopLoss: 95, takeProfit: 110 };
const setStop = (stopLoss) => ({ type: "set_stop", symbol: "ACME", stopLoss });
const stopOf = ({ fake }) => fake.openOrders().find(({ type }) => type === "stop");
const countOf = ({ fake }, wanted) => fake.requests().filter(({ method }) => method === wanted).length;

async function holding(terms) {
  const desk = await openAlpacaDesk({ requireStop: false });
  await desk.propose("entry", { ...ENTRY, ...terms });
  return desk;
}

/** Runs `happen` as soon as the venue has answered an instruction, and so before the gate's next read. */
function afterInstruction({ gate }, happen) {
  const { venues } = gate;
  gate.venues = async (config) => {
    const venue = await venues(config);
    return { ...venue, instruct: (...request) => venue.instruct(...request).finally(happen) };
  };
}

function rejectStops(desk, { times, pairsOnly = false }) {
  let left = times;
  afterInstruction(desk, () => {
    const orders = desk.fake.openOrders().filter(({ order_class }) => !pairsOnly || order_class === "oco");
    if (orders.length > 0 && left-- > 0) for (const { id } of orders) desk.fake.controls.setStatus(id, "rejected");
  });
}

describe("a stop that Alpaca takes, and rejects before any read has shown it", () => {
  async function expireAtNight(desk) {
    desk.fake.controls.market(false);
    desk.fake.controls.setStatus(stopOf(desk).id, "expired");
    await desk.pass();
  }

  test("is placed again", async () => {
    const desk = await holding({ stopLoss: 95 });
    rejectStops(desk, { times: 1 });
    await expireAtNight(desk);
    await desk.pass();
    await desk.pass();
    expect([desk.standing(), await desk.breaks()]).toEqual([["stop 10 at 95"], []]);
  });

  test("is a break if that goes on, and is tried slowly", async () => {
    const desk = await holding({ stopLoss: 95 });
    rejectStops(desk, { times: Number.POSITIVE_INFINITY });
    await expireAtNight(desk);
    for (let passes = 0; passes < 20; passes++) await desk.pass(6);
    expect([desk.standing(), await desk.breaks()]).toEqual([[], ["unprotected"]]);
    expect(countOf(desk, "POST")).toBeLessThan(12);
  });

  test("goes back alone if it was one of a pair", async () => {
    const desk = await holding(BRACKET);
    rejectStops(desk, { times: Number.POSITIVE_INFINITY, pairsOnly: true });
    await expireAtNight(desk);
    await desk.pass();
    expect(desk.standing()).toEqual(["stop 10 at 95"]);
  });

  test("is put back if it had replaced another", async () => {
    const desk = await holding({ stopLoss: 95 });
    rejectStops(desk, { times: 1 });
    await desk.propose("move", setStop(97));
    await desk.pass();
    expect(desk.standing()).toEqual([expect.stringMatching(/^stop 10 at 9[57]$/)]);
  });
});

test("a stop that Alpaca rejects each time that it has stood a moment is a break", async () => {
  const desk = await holding({ stopLoss: 95 });
  for (let passes = 0; passes < 5; passes++) {
    if (stopOf(desk)) desk.fake.controls.setStatus(stopOf(desk).id, "rejected");
    await desk.pass(1);
  }
  expect(await desk.breaks()).toEqual(["unprotected"]);
});

test("a replace that Alpaca answers with 200, and then leaves no trace of, falls back to cancel and place", async () => {
  const desk = await holding(BRACKET);
  const { controls } = desk.fake;
  controls.replaces("manual");
  afterInstruction(desk, () => controls.forgetReplaces());
  await desk.propose("move", setStop(97));
  await desk.pass();
  expect([desk.standing(), countOf(desk, "PATCH")]).toEqual([["limit 10 at 110", "stop 10 at 97"], 1]);
});

test("a stop that is cancelled at Alpaca for no known reason is one break, even without requireStop", async () => {
  const desk = await holding(BRACKET);
  desk.fake.controls.setStatus(stopOf(desk).id, "canceled");
  for (const seconds of [4, 20, 60]) await desk.pass(seconds);
  expect([desk.standing(), await desk.breaks()]).toEqual([[], ["unprotected"]]);
});
