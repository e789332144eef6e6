import { expect, test } from "vitest";
import { openTestVenue, ourId } from "@/testing/support/alpaca-venue";

const asking = (nth: number) => ({ orders: [{ clientOrderId: ourId(nth), venueOrderId: null }] });

test("partial fills are booked by their own quantity, and legs stand only once the entry has filled", async () => {
  const { submit, read, fake } = await openTestVenue();
  fake.controls.fills("manual");
  await submit(1, { stopLoss: "95" });
  fake.controls.fill(ourId(1), { qty: 4 });
  expect((await read()).book).toMatchObject({ orders: [{ qty: "10", filledQty: "4" }], legs: [] });
  fake.controls.fill(ourId(1), { price: 101 });
  const after = await read();
  expect(after.activity?.items).toMatchObject([
    { qty: "4", price: "100", clientOrderId: ourId(1) },
    { qty: "6", price: "101", clientOrderId: ourId(1) },
  ]);
  expect(after.book).toMatchObject({ orders: [], legs: [{ kind: "stopLoss", qty: "10", parentClientOrderId: ourId(1) }] });
});

test("a stop that filled while we were away is traced to its entry", async () => {
  const { submit, restart, fake } = await openTestVenue();
  await submit(1, { stopLoss: "95", takeProfit: "110" });
  fake.controls.quote("ACME", { bid: 94, ask: 94 });
  const { activity } = await restart().read();
  expect(activity?.items[1]).toMatchObject({ side: "sell", price: "94", clientOrderId: null, legOf: ourId(1) });
});

test("fills are paged, and the cursor passes them only after the overlap", async () => {
  const { read, fake, clock } = await openTestVenue();
  const start = (await read()).activity?.cursor;
  for (let fills = 0; fills < 230; fills++) {
    clock.advanceMs(2000);
    fake.controls.outsideFill({ symbol: "ACME", side: "buy", qty: 1 });
  }
  expect((await read({ cursor: start })).activity?.cursor).toBe(start);
  clock.advanceMs(3_600_000);
  const { activity } = await read({ cursor: start });
  expect(new Set(activity?.items.map(({ id }) => id)).size).toBe(230);
  expect((await read({ cursor: activity?.cursor })).activity?.items).toHaveLength(1);
});

test("a split is one item with its ratio", async () => {
  const { submit, read, fake } = await openTestVenue();
  await submit(1);
  fake.controls.split("ACME", 4);
  const { activity, portfolio } = await read();
  expect(activity?.items.filter(({ kind }) => kind === "split")).toMatchObject([{ symbol: "ACME", ratio: "4" }]);
  expect(portfolio?.positions).toEqual({ ACME: "40" });
});

test.each([
  ["long", "buy", 4],
  ["short", "sell", 4],
  ["long", "buy", 0.5],
  ["short", "sell", 0.5],
] as const)("a %s position, opened with a %s, splits by the ratio %s", async (_, side, ratio) => {
  const { submit, read, fake } = await openTestVenue();
  await submit(1, { side });
  fake.controls.split("ACME", ratio);
  fake.controls.fault({ route: "GET /v1/corporate-actions", fail: 403 });
  expect((await read()).activity?.items[1]).toMatchObject({ kind: "split", ratio: String(ratio) });
});

test.each([
  ["-40", [{ ratio: "4" }]],
  ["0", []],
])("a split that does not say which way it went is told by the position of %s, or left out", async (held, splits) => {
  const { read, fake } = await openTestVenue();
  fake.controls.adjust({ positions: { ACME: held } });
  for (const qty of ["10", "-40"]) fake.controls.activity("SPLIT", { symbol: "ACME", qty });
  expect((await read()).activity?.items).toMatchObject(splits);
});

test("crypto has one name, and trades while stocks do not", async () => {
  const { submit, read, fake } = await openTestVenue();
  fake.controls.market(false);
  await submit(1, { symbol: "BTC/USD", qty: "0.5" });
  const crypto = await read({ symbols: ["BTC/USD"] });
  expect(crypto).toMatchObject({ market: { open: true }, portfolio: { positions: { "BTC/USD": "0.49875" } } });
  const mixed = await read({ symbols: ["ACME", "BTCUSD", "acme", "NOPE", ".."] });
  expect(mixed.market?.open).toBe(false);
  expect(Object.keys(mixed.quotes).sort()).toEqual(["ACME", "BTC/USD"]);
});

test("a long mandate costs two requests for its assets, not one each", async () => {
  const { read, fake } = await openTestVenue();
  const symbols = Array.from({ length: 300 }, (_, index) => `S${index}`);
  for (const symbol of symbols) fake.controls.quote(symbol, { bid: 1, ask: 1 });
  expect(Object.keys((await read({ symbols })).quotes)).toHaveLength(300);
  await read({ symbols });
  expect(fake.requests().filter(({ path }) => path.startsWith("/v2/assets"))).toHaveLength(2);
});

test("someone else's order for an amount of money is given a quantity", async () => {
  const { read, fake } = await openTestVenue();
  fake.controls.fills("manual");
  fake.controls.outsideOrder({ symbol: "AAPL", side: "buy", notional: "250", type: "market", time_in_force: "day" });
  expect((await read()).book?.orders).toMatchObject([{ symbol: "AAPL", qty: "2.5" }]);
});

test.each([
  ["/v2/account", "portfolio"],
  ["/v2/positions", "portfolio"],
  ["/v2/orders", "book"],
  ["/v2/account/activities", "activity"],
  ["/v2/clock", "market"],
] as const)("when %s fails, the %s is null and not empty, and the cause is told once", async (path, part) => {
  const { read, fake, errors } = await openTestVenue();
  expect((await read())[part]).not.toBeNull();
  fake.controls.fault({ route: `GET ${path}`, fail: 503, times: 2 });
  await read();
  expect((await read())[part]).toBeNull();
  expect(errors).toEqual([expect.stringContaining(`503 to GET ${path}`)]);
});

test("a failed lookup is not 'not found', and a new status is unknown", async () => {
  const { submit, read, fake } = await openTestVenue();
  fake.controls.fault({ route: /by_client_order_id/, fail: 500 });
  expect((await read(asking(1))).lookups).toEqual({});
  expect((await read(asking(1))).lookups).toEqual({ [ourId(1)]: "not_found" });
  await submit(1, { limitPrice: "90" });
  for (const [theirs, ours] of Object.entries({ done_for_day: "working", rejected: "refused", invented: "unknown" })) {
    fake.controls.setStatus(ourId(1), theirs);
    expect((await read(asking(1))).lookups[ourId(1)]).toMatchObject({ status: ours });
  }
});
