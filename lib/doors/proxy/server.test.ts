// @module-tag slow
import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { listLastCalls, storeCalls } from "@/lib/features/alerts";
import { ENTRY, openProxy } from "@/testing/doors/open-proxy";

test("an entry needs recent readings, is sent once, and can be found under the agent's own id", async () => {
  const { fake, clock, call, look } = await openProxy();
  expect(await call("place_stock_order", ENTRY)).toMatchObject({
    decision: "DENY",
    call_first: ["get_account_info", "get_all_positions", "get_stock_latest_quote"],
  });
  await look();
  clock.advanceMs(600_000);
  expect(await call("place_stock_order", ENTRY)).toMatchObject({ denied_rules: ["snapshot_expired"] });
  await look();
  expect(await call("evaluate_order", ENTRY)).toMatchObject({ decision: "ALLOW", dry_run: true, order_placed: false });
  expect(fake.orders()).toEqual([]);

  const placed = await call("place_stock_order", { ...ENTRY, client_order_id: "mine" });
  expect(placed).toMatchObject({ decision: "ALLOW", order_placed: true, order_id: fake.orders()[0]?.id });
  expect(await call("place_stock_order", { ...ENTRY, client_order_id: "mine" })).toMatchObject({ replayed: true });
  expect((await call("get_order_by_client_id", { client_order_id: "mine" })).data.id).toBe(placed.order_id);

  expect(await call("place_stock_order", { ...ENTRY, qty: "2", time_in_force: "ioc" })).toMatchObject({
    order_placed: false,
    broker_reason: expect.stringContaining("ioc"),
  });

  const held = await call("place_stock_order", { ...ENTRY, qty: "30" });
  expect(held).toMatchObject({ decision: "ESCALATE", order_placed: false });
  expect((await call("place_stock_order", { ...ENTRY, qty: 30 })).intent_id).toBe(held.intent_id);
  expect((await call("brake_status")).waiting_holds).toMatchObject([
    { url: held.url, terms_fingerprint: held.terms_fingerprint },
  ]);
  expect(await call("cancel_order_by_id", { order_id: held.intent_id })).toMatchObject({ decision: "ALLOW" });
  expect((await call("brake_status")).waiting_holds).toEqual([]);
  expect(await call("record_no_trade", { reason: "Too quiet." })).toMatchObject({ verdict: "no_trade" });
  expect(fake.orders()).toHaveLength(1);
});

test("a stop can be moved and not cancelled, and closes leave nothing behind", async () => {
  const { fake, call, look, stops } = await openProxy();
  await look();
  await call("place_stock_order", ENTRY);
  await call("place_stock_order", { symbol: "ACME", side: "buy", qty: "1", type: "limit", limit_price: "90" });
  const order_id = stops()[0]?.id;
  expect(await call("cancel_order_by_id", { order_id })).toMatchObject({ denied_rules: ["protective_stop"] });
  expect((await call("cancel_all_orders")).results).toMatchObject([{ decision: "ALLOW" }]);
  expect(fake.orders()[1]?.status).toBe("canceled");
  expect(await call("replace_order_by_id", { order_id, stop_price: "99" })).toMatchObject({ decision: "ALLOW" });
  expect(stops()).toMatchObject([{ stop_price: "99", qty: "4" }]);

  await call("close_position", { symbol_or_asset_id: "acme", qty: 1 });
  expect(await call("close_position", { symbol_or_asset_id: "ACME", qty: 1 })).toMatchObject({ replayed: true });
  expect(fake.positions()).toEqual({ ACME: "3" });
  const stop = { symbol: "ACME", side: "sell", type: "stop", qty: "3", stop_price: "99.5" };
  expect(await call("place_stock_order", stop)).toMatchObject({ decision: "ALLOW" });
  expect(stops()).toMatchObject([{ stop_price: "99.5", qty: "3" }]);

  await call("get_crypto_latest_quote", { loc: "us", symbols: "BTC/USD" });
  const pair = await call("place_crypto_order", { symbol: "BTCUSD", side: "buy", qty: "0.01" });
  expect(pair.order_placed, pair.broker_reason).toBe(true);
  expect((await call("close_all_positions", { cancel_orders: true })).results).toHaveLength(2);
  expect([fake.positions(), fake.openOrders()]).toEqual([{}, []]);
});

test("what cannot be judged is refused with its reason, and never reaches the broker", async () => {
  const { fake, client, call } = await openProxy();
  expect((await client.listTools()).tools).toHaveLength(69 + 6 + 1);
  const before = fake.requests().length;
  const refused: [string, object, string][] = [
    ["get_something_new", {}, "does not know"],
    ["place_option_order", {}, "options"],
    ["update_account_config", {}, "owner"],
    ["place_stock_order", { ...ENTRY, trail_percent: "1" }, "trailing"],
    ["place_stock_order", { ...ENTRY, stop_loss_limit_price: "97" }, "may never fill"],
    ["place_stock_order", { ...ENTRY, extended_hours: true }, "regular hours"],
    ["place_stock_order", { ...ENTRY, order_class: "oco" }, "order_class"],
    ["place_stock_order", { ...ENTRY, time_in_force: "opg" }, "time_in_force"],
    ["place_stock_order", { ...ENTRY, type: "limit" }, "limit_price"],
    ["place_stock_order", { ...ENTRY, stop_los: "1" }, "stop_los: unknown key"],
    ["place_stock_order", { symbol: "ACME", side: "buy", qty: "1", type: "stop", stop_price: "101" }, "whole position"],
    ["replace_order_by_id", { order_id: "a", stop_price: "1", qty: "9" }, "Only a stop"],
    ["close_position", { symbol_or_asset_id: "ACME", percentage: 50 }, "Give qty"],
  ];
  for (const [name, args, reason] of refused) expect((await call(name, args)).error?.message, reason).toContain(reason);
  expect(fake.requests()).toHaveLength(before);
});

test("with Alpaca's server down, readings say why and a position can still be closed", async () => {
  const { fake, client, call } = await openProxy([process.execPath, "-e", "process.exit(1)"]);
  fake.controls.outsideFill({ symbol: "ACME", side: "buy", qty: 2 });
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("close_position");
  expect((await call("get_clock")).error.code).toBe("state_unavailable");
  expect(await call("close_position", { symbol_or_asset_id: "ACME" })).toMatchObject({ order_placed: true });
  expect(fake.positions()).toEqual({});
});

test("a call that stores nothing still counts as the agent's last", async () => {
  const { desk, call } = await openProxy();
  await call("brake_status");
  await storeCalls(desk.gate);
  expect(await listLastCalls(desk.db, COMMAND_LINE)).toMatchObject([{ at: desk.gate.now() }]);
});
