import { existsSync, readFileSync } from "node:fs";
import { afterEach, beforeEach, expect, test } from "vitest";
import { readEvents } from "@/db/log";
import { COMMAND_LINE } from "@/lib/core/actor";
import { decisionIdFor } from "@/lib/core/decision-id";
import { readMandate } from "@/lib/core/mandate/file";
import { mandateSchema } from "@/lib/core/rules";
import { virtualClock } from "@/lib/core/time";
import { openDesk } from "@/lib/features/desk";
import { readDecision } from "@/lib/gate/decide/read-decision";
import type { Desk } from "@/lib/gate/desk";
import { activitiesFile, alpacaFill } from "@/testing/support/history-files";
import { readHistory } from "../import/read-history";
import { replay } from "./replay";

const SAMPLES = "../shared/samples";
const ORIGIN = "http://console.test";
let desk: Desk;

beforeEach(async () => {
  desk = await openDesk({ location: ":memory:", clock: virtualClock(Date.UTC(2026, 5, 1)), publicUrl: () => ORIGIN });
});
afterEach(() => desk.close());

const run = async (activities, rules = {}, options = {}) =>
  replay(desk.store, ORIGIN, COMMAND_LINE, {
    history: await readHistory(activitiesFile(activities), "h.json"),
    mandate: mandateSchema.parse({ symbols: ["ACME"], ...rules }),
    ...options,
  });
const runFiles = async (history, mandate) =>
  replay(desk.store, ORIGIN, COMMAND_LINE, {
    history: await readHistory(readFileSync(history), history),
    mandate: readMandate(readFileSync(mandate), mandate),
  });
const decisionOf = (orderId) => readDecision(desk.gate, COMMAND_LINE, decisionIdFor("replay-1", orderId));
const eventsOf = async (type) => (await readEvents(desk.db, 0, 10_000)).filter((event) => event.type === type);

test.skipIf(!existsSync(SAMPLES))("a real Alpaca history gives its known figures", async () => {
  const { mandate, decisions, verdicts, codes } = JSON.parse(readFileSync(`${SAMPLES}/expected.json`, "utf8")).replay[
    "alpaca/fills.json"
  ];
  const result = await runFiles(`${SAMPLES}/alpaca/fills.json`, `${SAMPLES}/${mandate}`);
  expect([result.decisions, result.verdicts, result.codes]).toEqual([decisions, verdicts, codes]);
  expect((await desk.store.load(result.account))?.ledger.cash).toBe("-4893.67");
});

test("the example shows several verdicts, and queues nothing for approval", async () => {
  const result = await runFiles("examples/history.json", "examples/mandate.yaml");
  expect(result.verdicts).toEqual({ allowed: 7, resized: 1, held: 1, rejected: 3 });
  expect(result.codes).toEqual({
    approval_required: 1,
    flip_cooldown: 1,
    order_notional: 1,
    position_notional: 1,
    symbol_not_allowed: 1,
    daily_loss: 1,
  });
  expect(result.url).toBe(`${ORIGIN}/decisions?account=replay-1`);
  expect(await desk.store.load("replay-1")).toMatchObject({ config: { evidence: "replay" }, holds: {} });
  expect(await eventsOf("hold.opened")).toEqual([]);
  expect(await eventsOf("break.recorded")).toEqual([]);
});

test("a rejected order still fills, so the sale that follows is an exit", async () => {
  const result = await run([alpacaFill("1", "15:00:00"), alpacaFill("2", "15:01:00", { side: "sell" })], {
    maxOrderNotional: 999,
  });
  expect(result).toMatchObject({ verdicts: { rejected: 1, allowed: 1 }, codes: { order_notional: 1 } });
  expect(await decisionOf("order-1")).toMatchObject({ verdict: "rejected", at: "2026-03-02T15:00:00.000Z", evidence: "replay" });
});

test("an order is valued at its mean price, and its fills keep their own times and join its trace", async () => {
  await run(
    [
      alpacaFill("1", "15:00:00", { order_id: "big", qty: "30", price: "100" }),
      alpacaFill("2", "15:00:05", { order_id: "small", qty: "5" }),
      alpacaFill("3", "15:00:09", { order_id: "big", qty: "10", price: "104" }),
    ],
    { maxOrderNotional: 4040, maxPositionQty: 44 },
  );
  expect((await decisionOf("big")).checks).toContainEqual({
    code: "order_notional",
    passed: true,
    actual: "4040",
    limit: "4040",
  });
  // 30 held, 10 still on order and 5 more.
  expect((await decisionOf("small")).checks).toContainEqual({
    code: "position_quantity",
    passed: false,
    actual: "45",
    limit: "44",
  });
  expect((await eventsOf("fill.booked")).map(({ body }) => body)).toMatchObject([
    { time: "2026-03-02T15:00:00.000Z", decisionId: decisionIdFor("replay-1", "big") },
    { time: "2026-03-02T15:00:05.000Z", decisionId: decisionIdFor("replay-1", "small") },
    { time: "2026-03-02T15:00:09.000Z", decisionId: decisionIdFor("replay-1", "big") },
  ]);
});

test("capital and stops are not judged, until the cash is given", async () => {
  const fills = [alpacaFill("1", "15:00:00")];
  const rules = { requireStop: true, maxConcentrationPct: 500 };
  const unknown = await run(fills, rules);
  expect(unknown.verdicts).toEqual({ allowed: 1 });
  expect((await decisionOf("order-1")).notJudged).toEqual(
    expect.arrayContaining(["stop_required", "insufficient_capital", "concentration"]),
  );
  const known = await run(fills, rules, { cash: "999" });
  expect([known.account, known.codes]).toEqual(["replay-2", { insufficient_capital: 1 }]);
});

test("a sale of what was bought before the history is an exit, and a short sale is not", async () => {
  const fills = [alpacaFill("1", "15:00:00", { side: "sell" }), alpacaFill("2", "15:01:00", { side: "sell_short" })];
  expect((await run(fills, { minHoldDays: 5 })).openingPositions).toEqual({ ACME: "10" });
  expect(await decisionOf("order-1")).toMatchObject({ verdict: "allowed" });
  expect(await decisionOf("order-2")).toMatchObject({ verdict: "rejected", codes: ["short_not_allowed"] });
});

test("fractional sizes are on the step, and the holding period applies", async () => {
  const fills = [
    alpacaFill("1", "15:00:00", { qty: "0.000123456" }),
    alpacaFill("2", "15:00:00.0001", { side: "sell", qty: "0.0001" }),
  ];
  const result = await run(fills, { minHoldDays: 1 });
  expect([result.verdicts, result.codes]).toEqual([{ allowed: 1, rejected: 1 }, { min_hold: 1 }]);
});

test("an account that exists is refused, and nothing is added to it", async () => {
  await run([alpacaFill("1", "15:00:00")], {}, { account: "mine" });
  const before = await readEvents(desk.db, 0, 1000);
  await expect(run([alpacaFill("2", "16:00:00")], {}, { account: "mine" })).rejects.toMatchObject({ code: "already_exists" });
  expect(await readEvents(desk.db, 0, 1000)).toEqual(before);
});

const runTable = async (rows, rules = {}, extra = {}) => {
  const table = ["Time,Symbol,Side,Qty,Price,Fee,Currency,Fee currency,Multiplier", ...rows].join("\n");
  const history = { ...(await readHistory(Buffer.from(table), "h.csv")), ...extra };
  return replay(desk.store, ORIGIN, COMMAND_LINE, { history, mandate: mandateSchema.parse({ symbols: ["ACME"], ...rules }) });
};

test("a contract is judged at its whole value, and other currencies are left out", async () => {
  const result = await runTable(
    [
      "2026-03-02T15:00Z,ACME,buy,2,6,1,USD,,100",
      "2026-03-02T16:00Z,EURO,buy,2,6,1,EUR,,",
      "2026-03-02T17:00Z,ACME,sell,2,0,3,USD,BNB,100",
    ],
    { maxOrderNotional: 1000 },
  );
  expect(result).toMatchObject({ decisions: 1, codes: { order_notional: 1 } });
  expect(result.notes.join()).toMatch(/Fills in EUR were left out.*Fees in BNB/);
  expect((await desk.store.load("replay-1"))?.ledger.cash).toBe("-1201");
});

test("a fee in the asset and a split both change what is left to sell", async () => {
  const splits = [{ id: "s", at: "2026-03-03T00:00:00.000Z", symbol: "ACME", ratio: "2" }];
  const rows = ["2026-03-02T15:00Z,ACME,buy,10,6,1,USD,ACME,", "2026-03-04T15:00Z,ACME,sell,18,3,0,USD,,"];
  expect((await runTable(rows, {}, { splits })).verdicts).toEqual({ allowed: 2 });
  expect((await desk.store.load("replay-1"))?.ledger.positions).toEqual({});
});

test("a lot is valued by its stated profit, and is not judged by value without one", async () => {
  const lot = { symbol: "ACME", qty: "0.1", fee: "0" };
  const fills = [
    { ...lot, id: "a", orderId: "a", at: "2026-03-02T15:00:00.000Z", side: "buy", price: "2000", realized: "0" },
    { ...lot, id: "b", orderId: "b", at: "2026-03-02T16:00:00.000Z", side: "sell", price: "1995", realized: "-50" },
  ];
  const row = ["2026-03-02T15:00Z,ACME,buy,1,1,0,USD,,"];
  expect((await runTable(row, { maxOrderNotional: 19_999 }, { fills })).codes).toEqual({ order_notional: 1 });
  expect((await desk.store.load("replay-1"))?.ledger.cash).toBe("-50");
  const open = await runTable(row, { maxOrderNotional: 1 }, { fills: fills.slice(0, 1) });
  expect(open.verdicts).toEqual({ allowed: 1 });
  expect(open.notJudged.map(({ code }) => code)).toContain("order_notional");
});

const NEW_YORK_HOURS = { timezone: "America/New_York", tradingHours: [{ days: ["mon"], from: "09:30", to: "16:00" }] };

test("hours, the rate and a symbol's own limit are judged, and what a history lacks is named", async () => {
  const fills = ["14:00:00", "15:00:00", "15:00:30", "16:00:00"].map((time, index) => alpacaFill(`f${index}`, time));
  const perSymbol = { ACME: { maxPositionQty: 30, maxPositionRisk: 1, maxConcentrationPct: 1 } };
  const rules = { ...NEW_YORK_HOURS, perSymbol, maxEntriesPerMinute: 1, maxSpreadBps: 0, maxDrawdownPct: 1 };
  const { codes, notJudged } = await run(fills, rules);
  expect(codes).toEqual({ outside_hours: 1, entry_rate: 1, position_quantity: 1 });
  expect(Object.fromEntries(notJudged.map(({ code, why }) => [code, why]))).toMatchObject({
    position_risk: "a history shows no stops",
    spread_too_wide: expect.stringContaining("quote"),
    concentration: "the starting cash was not given",
    drawdown: "the starting cash was not given",
  });
});

test.each(["00:00:00", "05:00:00"])("a history of dates alone, read as %s UTC, is not held to hours or a rate", async (time) => {
  const { verdicts, notJudged } = await run([alpacaFill("a", time), alpacaFill("b", time)], {
    ...NEW_YORK_HOURS,
    maxEntriesPerMinute: 1,
  });
  expect(verdicts).toEqual({ allowed: 2 });
  expect(notJudged.map(({ code }) => code)).toEqual(expect.arrayContaining(["outside_hours", "entry_rate"]));
});
