// @module-tag slow
import { expect, test } from "vitest";
import { openTestVenue, ourId } from "@/testing/support/alpaca-venue";

const setStop = (stopLoss: string) => ({ kind: "set_stop", clientOrderId: ourId(9), symbol: "ACME", stopLoss }) as const;

test.each([
  [
    { stopLoss: "95", takeProfit: "110", timeInForce: "day" },
    { order_class: "bracket", time_in_force: "gtc" },
  ],
  [{ stopLoss: "95" }, { order_class: "oto", time_in_force: "gtc" }],
  [{ qty: "0.25" }, { qty: "0.25", time_in_force: "day" }],
  [{ limitPrice: "99" }, { type: "limit", time_in_force: "gtc" }],
  [
    { symbol: "BTC/USD", qty: "0.01", timeInForce: "day" },
    { symbol: "BTC/USD", time_in_force: "gtc" },
  ],
] as const)("%j is sent as %j", async (terms, sent) => {
  const { submit, fake } = await openTestVenue();
  expect(await submit(1, terms)).toMatchObject({ outcome: "accepted" });
  expect(fake.orders()).toMatchObject([{ client_order_id: ourId(1), ...sent }]);
});

test.each([
  [{ qty: "1.5", stopLoss: "95" }, "whole shares"],
  [{ symbol: "BTC/USD", qty: "1", stopLoss: "49000" }, "crypto"],
  [{ qty: "1.5", timeInForce: "ioc" }, "day order"],
  [{ qty: "1000000" }, "403"],
] as const)("%j is refused whole", async (terms, reason) => {
  const { submit, fake } = await openTestVenue();
  expect(await submit(1, terms)).toEqual({ outcome: "refused", reason: expect.stringContaining(reason) });
  expect(fake.orders()).toEqual([]);
});

test.each([500, 504, "drop", "timeout"] as const)(
  "an order taken before a %s is unknown, found, and never doubled",
  async (fail) => {
    const { submit, read, fake } = await openTestVenue();
    await read();
    fake.controls.fault({ route: "POST /v2/orders", fail, when: "after" });
    expect(await submit(1, {}, fail === "timeout" ? 1000 : undefined)).toMatchObject({ outcome: "unknown" });
    expect(await submit(1)).toMatchObject({ outcome: "unknown" });
    const { lookups } = await read({ orders: [{ clientOrderId: ourId(1), venueOrderId: null }] });
    expect(lookups[ourId(1)]).toMatchObject({ status: "filled", filledQty: "10" });
    expect(fake.orders()).toHaveLength(1);
  },
);

test("a 422 is a refusal only once a lookup has shown that it is no duplicate", async () => {
  const { submit, fake } = await openTestVenue();
  fake.controls.fault({ route: "POST /v2/orders", fail: 422, times: 2 });
  fake.controls.fault({ route: /by_client_order_id/, fail: 503 });
  expect(await submit(1)).toMatchObject({ outcome: "unknown" });
  expect(await submit(1)).toMatchObject({ outcome: "refused" });
});

test("a cancel that Alpaca has only accepted leaves the order working", async () => {
  const { submit, venue, fake } = await openTestVenue();
  await submit(1, { limitPrice: "90" });
  const cancel = () => venue.cancel({ clientOrderId: ourId(1), venueOrderId: null }, AbortSignal.timeout(5000));
  fake.controls.cancels("manual");
  expect(await cancel()).toMatchObject({ outcome: "accepted", order: { status: "working" } });
  fake.controls.cancels("auto");
  expect(await cancel()).toMatchObject({ outcome: "accepted", order: { status: "cancelled" } });
});

test("set_stop moves a bracket's stop, covers the rest, and does no more when repeated", async () => {
  const { submit, instruct, restart, fake } = await openTestVenue();
  await submit(1, { stopLoss: "95", takeProfit: "110" });
  await submit(2, { qty: "5.5" });
  fake.controls.fault({ route: "POST /v2/orders", fail: "drop", when: "after" });
  expect(await instruct(setStop("97"))).toMatchObject({ outcome: "unknown" });
  expect(await instruct(setStop("97"))).toEqual({ outcome: "accepted" });
  const legs = (await restart().read()).book?.legs.map((leg) => [leg.kind, leg.qty, leg.price, leg.parentClientOrderId]);
  expect(legs?.sort()).toEqual([
    ["stopLoss", "10", "97", ourId(1)],
    ["stopLoss", "5", "97", ourId(9)],
    ["takeProfit", "10", "110", ourId(1)],
  ]);
});

test("a stop that meets the rate limit is tried again, not given up", async () => {
  const { submit, instruct, fake } = await openTestVenue();
  await submit(1, { side: "sell" });
  fake.controls.fault({ route: "POST /v2/orders", fail: 429 });
  expect(await instruct(setStop("105"))).toMatchObject({ outcome: "unknown" });
  expect(await instruct(setStop("105"))).toEqual({ outcome: "accepted" });
  expect(fake.openOrders()).toMatchObject([{ type: "stop", side: "buy", qty: "10", time_in_force: "gtc" }]);
});

test("cancelling a take-profit takes its stop with it", async () => {
  const { submit, instruct, read } = await openTestVenue();
  await submit(1, { stopLoss: "95", takeProfit: "110" });
  expect(await instruct({ kind: "cancel_leg", clientOrderId: ourId(1), symbol: "ACME", leg: "takeProfit" })).toEqual({
    outcome: "accepted",
  });
  expect((await read()).book).toEqual({ orders: [], legs: [] });
});

test("keys of another account read nothing and send nothing", async () => {
  const { read, submit, instruct, fake, errors } = (await openTestVenue()).restart("PA_OTHER");
  expect(await read()).toMatchObject({ portfolio: null, book: null, market: null });
  expect(await submit(1)).toMatchObject({ outcome: "refused" });
  await instruct(setStop("97"));
  expect(new Set(fake.requests().map(({ path }) => path))).toEqual(new Set(["/v2/account"]));
  expect(errors).toEqual([expect.stringContaining(fake.accountId)]);
});

test("an agent that reads without pause leaves room for a close, and never meets a 429", async () => {
  const { submit, instruct, read, fake, venue, clock } = await openTestVenue();
  await submit(1, { stopLoss: "95" });
  for (let reads = 0; reads < 60; reads++) await read();
  expect((await read()).portfolio).toBeNull();
  clock.advanceMs(10_000);
  expect(venue.isDueForPoll?.()).toBe(false);
  expect((await read()).rationed).toBe(true);

  await instruct({ kind: "cancel_leg", clientOrderId: ourId(1), symbol: "ACME", leg: "stopLoss" });
  expect((await read()).book?.legs).toEqual([]);
  expect(await submit(3, { side: "sell", reduceOnly: true })).toMatchObject({ outcome: "accepted" });
  expect(fake.positions()).toEqual({});
  expect(fake.requests().filter(({ status }) => status === 429)).toEqual([]);

  clock.advanceMs(61_000);
  expect(venue.isDueForPoll?.()).toBe(true);
}, 20_000);
