import { expect, onTestFinished, test } from "vitest";
import { virtualClock } from "@/lib/core/time";
import { FAKE_KEY, FAKE_SECRET, startFakeAlpaca } from "./fake-alpaca";

const BUY = { symbol: "ACME", side: "buy", type: "market", time_in_force: "gtc", qty: "10" };
const BRACKET = { ...BUY, order_class: "bracket", stop_loss: { stop_price: "95" }, take_profit: { limit_price: "110" } };

async function open() {
  const clock = virtualClock(Date.parse("2026-03-02T15:00:00Z"));
  const fake = await startFakeAlpaca({ clock, cash: 10_000 });
  onTestFinished(() => fake.close());
  async function call(route: string, body?: object) {
    const [method, path] = route.split(" ");
    const headers = { "APCA-API-KEY-ID": FAKE_KEY, "APCA-API-SECRET-KEY": FAKE_SECRET };
    const response = await fetch(fake.url + path, { method, headers, body: JSON.stringify(body) });
    return { status: response.status, body: JSON.parse((await response.text()) || "null") };
  }
  return { clock, fake, call, place: (body: object) => call("POST /v2/orders", body) };
}

test("legs hold the shares until one is cancelled, which cancels the other", async () => {
  const { fake, call, place } = await open();
  const { legs } = (await place(BRACKET)).body;
  expect(fake.openOrders().map(({ type, status }) => `${type} ${status}`)).toEqual(["limit new", "stop held"]);
  expect((await call("GET /v2/positions/ACME")).body).toMatchObject({ qty: "10", qty_available: "0" });
  expect((await place({ ...BUY, side: "sell" })).status).toBe(403);

  fake.controls.cancels("manual");
  expect((await call(`DELETE /v2/orders/${legs[0].id}`)).status).toBe(204);
  expect((await call("DELETE /v2/positions/ACME")).status).toBe(403);
  fake.controls.cancels("auto");
  expect((await call(`DELETE /v2/orders/${legs[1].id}`)).status).toBe(422);
  expect((await call("DELETE /v2/positions/ACME")).status).toBe(200);
  expect([fake.positions(), fake.cash()]).toEqual([{}, "10000"]);
});

test("opposite plain orders pass only when both have limits and the buy's is lower, and complex ones always", async () => {
  const termsOf = (side: string, type: string, limit: string) => ({
    ...BUY,
    side,
    type,
    qty: "1",
    limit_price: type.endsWith("limit") ? limit : undefined,
    stop_price: type.startsWith("stop") ? { buy: "120", sell: "80" }[side] : undefined,
  });
  const { fake, call, place } = await open();
  fake.controls.fills("manual");
  fake.controls.rateLimit(Number.POSITIVE_INFINITY);
  fake.controls.adjust({ positions: { ACME: 5 } });
  const types = ["market", "limit", "stop", "stop_limit"];
  const pairs = types.flatMap((first) => types.map((second) => [first, second] as const));
  const passed: string[] = [];
  for (const [side, other] of [
    ["buy", "sell"],
    ["sell", "buy"],
  ] as const) {
    for (const buy of ["99", "100", "101"]) {
      for (const [first, second] of pairs) {
        const limits = { buy, sell: "100" };
        expect((await place(termsOf(side, first, limits[side]))).status).toBe(200);
        const { status } = await place(termsOf(other, second, limits[other]));
        if (status !== 403) passed.push(`${first} ${side}, ${second} ${other}, buying at ${buy}: ${status}`);
        await call("DELETE /v2/orders");
      }
    }
  }
  const limited = pairs.filter((pair) => pair.every((type) => type.endsWith("limit")));
  expect(passed).toEqual([
    ...limited.map(([first, second]) => `${first} buy, ${second} sell, buying at 99: 200`),
    ...limited.map(([first, second]) => `${first} sell, ${second} buy, buying at 99: 200`),
  ]);

  await place(termsOf("sell", "market", ""));
  expect((await place(BRACKET)).status).toBe(200);
}, 30_000);

test("with no position, a short sale is refused while a buy is open", async () => {
  const { fake, place } = await open();
  fake.controls.fills("manual");
  await place({ ...BRACKET, type: "limit", limit_price: "99" });

  expect(await place({ ...BUY, side: "sell", type: "limit", limit_price: "150" })).toMatchObject({
    status: 403,
    body: { message: "cannot open a short sell while a long buy order is open" },
  });
});

test("a replaced stop has a new id, stays linked, and fills when the quote reaches it", async () => {
  const { fake, call, place } = await open();
  const stop = (await place(BRACKET)).body.legs[1];
  expect((await call(`PATCH /v2/orders/${stop.id}`, { stop_price: "98" })).body).toMatchObject({
    replaces: stop.id,
    stop_price: "98",
  });
  fake.controls.quote("ACME", { bid: 97, ask: 98 });
  expect(fake.orders()[0]?.legs.map(({ status }) => status)).toEqual(["canceled", "replaced", "filled"]);
  expect(fake.cash()).toBe("9970");
});

test("a day bracket loses its stop at the close, and a gtc one keeps it, unadjusted, through a split", async () => {
  const { fake, call, place } = await open();
  await place({ ...BRACKET, symbol: "AAPL", time_in_force: "day" });
  await place({ ...BUY, order_class: "oto", stop_loss: BRACKET.stop_loss });
  fake.controls.market(false);
  fake.controls.split("ACME", 2);
  expect(fake.openOrders()).toMatchObject([{ symbol: "ACME", qty: "10", stop_price: "95" }]);
  expect(fake.positions()).toEqual({ AAPL: "10", ACME: "20" });
  const announced = (await call("GET /v1/corporate-actions?symbols=ACME")).body.corporate_actions;
  expect(announced).toMatchObject({ forward_splits: [{ old_rate: 1, new_rate: 2, ex_date: "2026-03-02" }] });
});

test.each([
  ["client_order_id must be unique", { ...BUY, client_order_id: "taken" }],
  ["bracket orders require", { ...BRACKET, take_profit: undefined }],
  ["crypto orders must be simple", { ...BRACKET, symbol: "BTC/USD" }],
  ["crypto time_in_force", { ...BUY, symbol: "BTC/USD", time_in_force: "day" }],
  ["must be DAY", { ...BUY, qty: undefined, notional: "50" }],
  ["fractional orders must be simple", { ...BRACKET, qty: "1.5", time_in_force: "day" }],
  ["sub-penny", { ...BUY, type: "limit", limit_price: "99.001" }],
])("an order is refused with: %s", async (message, order) => {
  const { fake, place } = await open();
  await place({ ...BUY, client_order_id: "taken" });
  expect(await place(order)).toEqual({ status: 422, body: { code: 40010001, message: expect.stringContaining(message) } });
  expect(fake.orders()).toHaveLength(1);
});

test("a notional in crypto fills in parts, and its position is spelt without the slash", async () => {
  const { fake, call, place } = await open();
  fake.controls.fills("partial");
  const { id } = (await place({ ...BUY, symbol: "BTC/USD", qty: undefined, notional: "100" })).body;
  fake.controls.fill(id);
  expect((await call("GET /v2/account/activities/FILL?direction=asc")).body).toMatchObject([
    { type: "partial_fill", symbol: "BTC/USD", qty: "0.001", leaves_qty: "0.001" },
    { type: "fill", qty: "0.001", cum_qty: "0.002" },
  ]);
  expect((await call("GET /v2/positions")).body).toMatchObject([{ symbol: "BTCUSD", qty: "0.001995" }]);
});

test("orders and fills come in pages", async () => {
  const { fake, call } = await open();
  for (let count = 0; count < 101; count += 1) fake.controls.outsideFill({ symbol: "ACME", side: "buy", qty: 1, price: 1 });
  expect((await call("GET /v2/orders")).body).toEqual([]);
  const orders = (await call("GET /v2/orders?status=all")).body;
  expect(orders).toHaveLength(50);
  expect((await call(`GET /v2/orders?status=all&limit=500&before_order_id=${orders.at(-1).id}`)).body).toHaveLength(51);
  const fills = (await call("GET /v2/account/activities/FILL")).body;
  expect((await call(`GET /v2/account/activities/FILL?page_token=${fills.at(-1).id}`)).body).toHaveLength(1);
});

test("a fault strikes before or after the order is taken", async () => {
  const { fake, place } = await open();
  fake.controls.fault({ route: "POST /v2/*", fail: 503 });
  fake.controls.fault({ route: "POST /v2/orders", fail: "drop", when: "after" });
  expect([(await place(BUY)).status, fake.orders().length]).toEqual([503, 0]);
  await expect(place(BUY)).rejects.toThrow("fetch failed");
  expect(fake.orders()).toHaveLength(1);
});

test("the 201st request in a minute gets 429", async () => {
  const { clock, call } = await open();
  for (let count = 0; count < 200; count += 1) expect((await call("GET /v2/clock")).status).toBe(200);
  expect((await call("GET /v2/clock")).status).toBe(429);
  clock.advanceMs(60_000);
  expect((await call("GET /v2/clock")).status).toBe(200);
});
