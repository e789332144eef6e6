// @module-tag slow
import { describe, expect, test } from "vitest";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { ACCOUNT, AGENT } from "@/testing/support/desk";
import { takeSnapshot } from "../decide/take-snapshot";

const BRACKET = { type: "order", symbol: "ACME", side: "buy", qty: 10, stopLoss: 95, takeProfit: 110 };
const CLOSE = { type: "close", symbol: "ACME" };
const SUBMIT = "POST /v2/orders";
const legsOn = (qty) => [`limit ${qty} at 110`, `stop ${qty} at 95`];
const marketSales = ({ fake }) => fake.orders().filter(({ side, type }) => side === "sell" && type === "market");

/** Puts `around` in front of each call to the venue. */
function wrapVenue({ gate }, around) {
  const { venues } = gate;
  gate.venues = async (config) => {
    const venue = await venues(config);
    const wrapped = (name) => (request, signal) => around((own = signal) => venue[name](request, own), name);
    return { ...venue, ...Object.fromEntries(["read", "submit", "cancel", "instruct"].map((name) => [name, wrapped(name)])) };
  };
}

async function holdingTen(rules) {
  const desk = await openAlpacaDesk(rules);
  await desk.propose("entry", BRACKET);
  return desk;
}

/** So that a call that hangs does not take the gate's whole deadline. */
const hurry = (desk) => wrapVenue(desk, (call, name) => call(name === "read" ? undefined : AbortSignal.timeout(800)));

async function recover(desk) {
  for (const seconds of [4, 20, 61, 4]) await desk.pass(seconds);
}

describe.each([503, 429, "timeout", "drop"])("%s", (fail) => {
  async function closeThrough(fault) {
    const desk = await holdingTen();
    const { venues } = desk.gate;
    if (fail === "timeout") hurry(desk);
    desk.fake.controls.fault({ fail, ...fault });
    await desk.propose("out", CLOSE);
    await recover(desk);
    desk.gate.venues = venues;
    return desk;
  }

  test.each([["DELETE /v2/orders/*", "before"], ["DELETE /v2/orders/*", "after"], ...(fail === 429 ? [] : [[SUBMIT, "after"]])])(
    "on %s, %s it takes effect, ends flat with one sale",
    async (route, when) => {
      const desk = await closeThrough({ route, when, times: route === SUBMIT ? 1 : 2 });
      expect((await desk.propose("out", CLOSE)).order.status).toBe("filled");
      expect([desk.fake.positions(), desk.standing(), marketSales(desk).length]).toEqual([{}, [], 1]);
    },
  );

  test("that loses the close puts the stop back, and another try sells once", async () => {
    const desk = await closeThrough({ route: SUBMIT });
    expect([desk.fake.positions(), desk.standing(), marketSales(desk)]).toEqual([{ ACME: "10" }, legsOn(10), []]);
    // A 429 is a plain no, so the stop is back at once. After the others it is off while the close is in doubt.
    expect(await desk.breaks()).toEqual(fail === 429 ? [] : ["unprotected"]);

    await desk.propose("out", CLOSE);
    await desk.propose("again", CLOSE);
    expect([desk.fake.positions(), desk.standing(), marketSales(desk).length]).toEqual([{}, [], 1]);
  });
});

test.each([503, 403])("a stop that cannot be put back (%s) is a break, even without requireStop", async (fail) => {
  const desk = await holdingTen({ requireStop: false });
  desk.fake.controls.fault({ route: SUBMIT, fail, skip: 1, times: Number.POSITIVE_INFINITY });
  await desk.propose("out", { ...CLOSE, qty: 4 });
  await recover(desk);
  expect([desk.fake.positions(), desk.standing(), await desk.breaks()]).toEqual([{ ACME: "6" }, [], ["unprotected"]]);
});

test("no leg is cancelled while the venue's orders cannot be read", async () => {
  const desk = await holdingTen();
  desk.fake.controls.fault({ route: "GET /v2/orders", fail: 500, times: Number.POSITIVE_INFINITY });
  expect((await desk.propose("out", CLOSE)).order.status).toBe("pending");
  expect(desk.standing()).toContain("stop 10 at 95");

  desk.fake.controls.clearFaults();
  await desk.pass();
  expect([desk.fake.positions(), desk.standing()]).toEqual([{}, []]);
});

/** From its nth commit or call to the venue on, the process does nothing more. Tells whether it got that far. */
function dieAt(desk, nth) {
  let steps = 0;
  const unlessDead = (call) => (++steps >= nth ? Promise.reject(new Error("The process is dead.")) : call());
  const { transact } = desk.gate;
  desk.gate.transact = (...args) => unlessDead(() => transact(...args));
  wrapVenue(desk, unlessDead);
  return () => steps >= nth;
}

test("a crash at any point of a partial close ends with one sale and a stop on the rest", { timeout: 60_000 }, async () => {
  const partial = { ...CLOSE, qty: 4 };
  let nth = 0;
  for (let died = true; died; ) {
    const desk = await holdingTen();
    const hasDied = dieAt(desk, ++nth);
    await desk.propose("out", partial).catch(() => undefined);
    died = hasDied();

    const next = await desk.openAnother();
    await recover(next);
    expect(next.standing(), `step ${nth}`).toContain(`stop ${next.fake.positions().ACME} at 95`);
    expect((await next.propose("out", partial)).order.status, `step ${nth}`).toBe("filled");
    expect([next.fake.positions(), next.standing(), marketSales(next).length]).toEqual([{ ACME: "6" }, legsOn(6), 1]);
  }
  expect(nth).toBeGreaterThan(12);
});

test.each([
  ["cancelled and placed", (controls) => controls.replaces("reject"), 15],
  ["replaced", () => {}, 3],
])(
  "a crash at any point of a stop being %s ends with both legs at their prices",
  { timeout: 90_000 },
  async (_, prepare, steps) => {
    const move = { type: "set_stop", symbol: "ACME", stopLoss: 97 };
    let nth = 0;
    for (let died = true; died; ) {
      const desk = await holdingTen();
      prepare(desk.fake.controls);
      // The process dies between two requests, so also in the middle of one call to the venue.
      desk.fake.controls.beforeRequest(++nth + 6, () => {
        dieAt(desk, 1);
        desk.fake.controls.fault({ route: "*", fail: "drop", times: Number.POSITIVE_INFINITY });
      });
      await desk.propose("move", move).catch(() => undefined);
      died = desk.fake.requests().some(({ status }) => status === null);
      const state = await desk.gate.load(ACCOUNT);
      if (desk.standing().length === 0)
        expect(Object.values(state.instructions), `step ${nth}`).toMatchObject([{ formerStop: "95" }]);

      desk.fake.controls.beforeRequest(0, () => {});
      desk.fake.controls.clearFaults();
      const next = await desk.openAnother();
      await next.pass();
      await next.propose("move", move);
      expect(next.standing(), `step ${nth}`).toEqual(["limit 10 at 110", "stop 10 at 97"]);
    }
    expect(nth).toBeGreaterThan(steps);
  },
);

test("an agent that has read until its allowance ran out can still close, and the rest keeps its stop", async () => {
  const desk = await holdingTen();
  const reads = () => desk.fake.requests().length;
  for (let before = 0; reads() > before; ) {
    before = reads();
    await takeSnapshot(desk.gate, AGENT, { account: ACCOUNT });
  }
  expect((await desk.propose("out", { ...CLOSE, qty: 4 })).order.status).toBe("filled");
  expect(desk.standing()).toEqual(legsOn(6));
  expect(desk.fake.requests().filter(({ status }) => status === 429)).toEqual([]);
});

test("a stop that was taken off is a break even if the venue cannot be read afterwards", async () => {
  const desk = await holdingTen({ requireStop: false });
  wrapVenue(desk, async (call, name) => {
    const result = await call();
    if (name === "cancel") desk.fake.controls.fault({ route: "GET *", fail: 503, times: Number.POSITIVE_INFINITY });
    return result;
  });
  await desk.propose("out", CLOSE);
  await desk.pass(10);
  expect(await desk.breaks()).toEqual([]);
  await recover(desk);
  expect([desk.fake.positions(), desk.standing(), await desk.breaks()]).toEqual([{ ACME: "10" }, [], ["unprotected"]]);

  desk.fake.controls.clearFaults();
  await recover(desk);
  expect([desk.fake.positions(), (await desk.gate.load(ACCOUNT)).unprotected]).toEqual([{}, []]);
});
