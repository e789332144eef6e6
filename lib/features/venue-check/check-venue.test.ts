// @module-tag slow
import { describe, expect, test } from "vitest";
import { readEvents } from "@/db/log";
import { COMMAND_LINE } from "@/lib/core/actor";
import { dec } from "@/lib/core/decimal";
import { accountStatusOf } from "@/lib/features/accounts";
import { startFakeBinanceSpot } from "@/testing/fakes/binance/spot";
import { startFakeBinanceUsdm } from "@/testing/fakes/binance/usdm";
import { startFakeHyperliquid } from "@/testing/fakes/hyperliquid";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { ACCOUNT, AGENT } from "@/testing/support/desk";
import { openExchangeDesk } from "@/testing/support/exchange-desk";
import { checkVenue } from ".";

function check({ gate, clock }, trade = true, actor = COMMAND_LINE, signal = undefined) {
  return checkVenue({ ...gate, sleep: async (ms) => clock.advanceMs(ms) }, actor, { account: ACCOUNT, trade }, { signal });
}
/** Runs `happen` just before the first request that comes once `isTime` holds. */
function when(fake, isTime, happen) {
  fake.controls.beforeRequest(1, () => (isTime() ? happen() : when(fake, isTime, happen)));
}
const failed = ({ findings }) => findings.filter(({ outcome }) => outcome === "fails").map(({ assumption }) => assumption);
const isFlat = (fake) => Object.values(fake.positions()).every((qty) => dec(qty).abs().lt("0.01"));

describe.each([
  ["Hyperliquid", startFakeHyperliquid],
  ["Binance USD-M", startFakeBinanceUsdm],
  ["Binance spot", startFakeBinanceSpot],
])("at the fake %s", (_name, start) => {
  const open = (rules = {}) =>
    openExchangeDesk(start, { stopRangeBps: [10, 500], ...rules }, { fees: { takerBps: 5, makerBps: 2 } });

  test("a check that trades passes, ends flat and shows no secret", async () => {
    const desk = await open();
    const report = await check(desk);
    expect(report.findings.filter(({ outcome }) => outcome === "fails")).toEqual([]);
    expect(report).toMatchObject({ passed: true, traded: true });
    expect(report.findings.map(({ assumption }) => assumption)).toContain(
      "The venue's own list of orders and fills matches the log.",
    );
    expect(desk.fake.fills()).toHaveLength(2);
    expect([isFlat(desk.fake), desk.fake.openOrders(), desk.legs(), await desk.breaks()]).toEqual([true, [], [], []]);
    const stored = JSON.stringify(await readEvents(desk.db, 0, Number.MAX_SAFE_INTEGER));
    for (const [name, secret] of Object.entries(desk.fake.env)) if (name.endsWith("KEY")) expect(stored).not.toContain(secret);
    expect(accountStatusOf(await desk.gate.load(ACCOUNT), desk.gate.now()).venueCheck).toBe("passed");
  });

  test("a check that only reads sends nothing", async () => {
    const desk = await open();
    expect(accountStatusOf(await desk.gate.load(ACCOUNT), desk.gate.now()).venueCheck).toBe("never");
    expect(await check(desk, false)).toMatchObject({ passed: true, traded: false });
    expect(desk.fake.requests().filter(({ purpose }) => /place|cancel/.test(purpose))).toEqual([]);
  });

  test.each([
    ["refuses stops", ({ controls }) => controls.refuseStops(Number.POSITIVE_INFINITY), /has its stop/],
    ["has a clock that is off", ({ controls }) => controls.skewClock(9000), /clock/],
    ["fails its lookups", ({ controls }) => controls.fault({ purpose: "lookup", fail: 503, times: Infinity }), /never sent/],
    ["lists no fills", ({ controls }) => controls.listFillsLate(true), /its fill is listed/],
    ["does not know the key", ({ controls }) => controls.key({ known: false }), /keys|API wallet/],
  ])("it fails, naming the assumption, when the exchange %s", async (_what, breakIt, assumption) => {
    const desk = await open();
    breakIt(desk.fake);
    const report = await check(desk);
    expect(report.passed).toBe(false);
    expect(failed(report)[0]).toMatch(assumption);
    expect([isFlat(desk.fake), desk.fake.openOrders(), desk.legs()]).toEqual([true, [], []]);
  });

  test.each([
    ["its order rests", (fake) => fake.openOrders().length > 0, 0],
    ["it holds a position", (fake) => fake.fills().length > 0, 2],
  ])("interrupted while %s, it goes no further and ends flat", async (_when, isTime, fills) => {
    const [desk, user] = [await open(), new AbortController()];
    when(desk.fake, isTime.bind(null, desk.fake), () => user.abort(new Error("Interrupted.")));
    const report = await check(desk, true, COMMAND_LINE, user.signal);
    expect(failed(report)).toEqual(["The check runs to its end."]);
    expect([desk.fake.fills().length, isFlat(desk.fake), desk.fake.openOrders(), desk.legs()]).toEqual([fills, true, [], []]);
  });

  test.each([
    ["is refused", ({ controls }) => controls.refuseOrders(1)],
    ["is lost on its way", ({ controls }) => controls.fault({ purpose: "place", fail: "drop" })],
  ])("it ends flat when its first close %s", async (_what, breakIt) => {
    const desk = await open();
    when(desk.fake, () => desk.legs().some((leg) => leg.endsWith("97.75")), breakIt.bind(null, desk.fake));
    const { findings } = await check(desk);
    expect(findings.find(({ outcome }) => outcome === "warning")?.seen).toMatch(/The first close was not enough/);
    expect([desk.fake.orders().length, isFlat(desk.fake), desk.fake.openOrders(), desk.legs()]).toEqual([3, true, [], []]);
  });

  test("it keeps out of a symbol that is held", async () => {
    const desk = await open();
    await desk.propose("r1", { type: "order", symbol: desk.symbol, side: "buy", qty: 1, stopLoss: 97 });
    const report = await check(desk);
    expect(report.findings.at(-1)).toMatchObject({ outcome: "fails", seen: `${desk.symbol} is held: close it first.` });
    expect(desk.fake.orders()).toHaveLength(1);
  });
});

test("an order that the mandate rejects is reported, and one that it holds is approved", async () => {
  const small = await openExchangeDesk(startFakeBinanceUsdm, { maxOrderNotional: 5 });
  expect((await check(small)).findings.find(({ outcome }) => outcome === "fails")?.seen).toMatch(/more than the limit.*rejected/);
  expect(await check(await openExchangeDesk(startFakeBinanceUsdm, { approvalNotional: 1 }))).toMatchObject({ passed: true });
});

test("it gives no approval to an order that needs two people, and withdraws it", async () => {
  const desk = await openExchangeDesk(startFakeBinanceUsdm, { approvalNotional: 1, secondApprovalNotional: 1 });
  expect((await check(desk)).findings.find(({ outcome }) => outcome === "fails")?.seen).toContain("It needs two people");
  expect([desk.fake.orders(), (await desk.gate.load(ACCOUNT)).holds]).toEqual([[], {}]);
});

test("it does not trade under a holding period, which would keep it from closing", async () => {
  const desk = await openExchangeDesk(startFakeBinanceUsdm, { minHoldDays: 1 });
  await expect(check(desk)).rejects.toThrow(/minHoldDays/);
  expect(desk.fake.orders()).toEqual([]);
});

test("interrupted while its entry is still on its way, it waits for the entry and closes it", async () => {
  const [{ gate, clock, fake }, user] = [await openExchangeDesk(startFakeBinanceUsdm), new AbortController()];
  fake.controls.fault({ purpose: "place", fail: "hold", skip: 1 });
  when(
    fake,
    () => fake.heldRequests().length > 0,
    () => user.abort(new Error("Interrupted.")),
  );
  async function sleep(ms) {
    clock.advanceMs(ms);
    fake.controls.deliverHeld();
  }
  await checkVenue({ ...gate, sleep }, COMMAND_LINE, { account: ACCOUNT, trade: true }, { signal: user.signal });
  expect([fake.fills().length, fake.positions(), fake.legs()]).toEqual([2, {}, []]);
});

test("it leaves no hold waiting when the venue fails as the hold is approved", async () => {
  const desk = await openExchangeDesk(startFakeBinanceUsdm, { approvalNotional: 1 });
  async function load(account) {
    const state = await desk.gate.load(account);
    if (Object.keys(state.holds).length > 0) desk.fake.controls.fault({ purpose: "quotes", fail: 503, times: Infinity });
    return state;
  }
  expect(await check({ ...desk, gate: { ...desk.gate, load } })).toMatchObject({ passed: false });
  expect((await desk.gate.load(ACCOUNT)).holds).toEqual({});
});

test("when the venue goes down under its position, it does not state what it could not read", async () => {
  const desk = await openExchangeDesk(startFakeBinanceUsdm);
  const goDown = () => desk.fake.controls.fault({ fail: 503, times: Infinity });
  when(desk.fake, () => desk.legs().length === 2, goDown);
  expect((await check(desk)).findings.find(({ assumption }) => /leaves no position/.test(assumption))).toMatchObject({
    outcome: "fails",
    seen: expect.stringMatching(/^The venue's positions and orders could not be read\..*by hand\.$/),
  });
});

test("an agent cannot run it, and it trades on no live account", async () => {
  const desk = await openExchangeDesk(startFakeBinanceUsdm);
  await expect(check(desk, false, AGENT)).rejects.toMatchObject({ code: "forbidden" });
  const state = await desk.gate.load(ACCOUNT);
  const load = async () => ({ ...state, config: { ...state.config, evidence: "live" } });
  await expect(check({ ...desk, gate: { ...desk.gate, load } })).rejects.toThrow(/real money/);
  expect(desk.fake.orders()).toEqual([]);
});

describe("at the fake Alpaca", () => {
  test("a check that trades passes and ends flat", async () => {
    const desk = await openAlpacaDesk();
    const report = await check(desk);
    expect(report.findings.filter(({ outcome }) => outcome === "fails")).toEqual([]);
    expect([report.traded, desk.fake.positions(), desk.standing(), await desk.breaks()]).toEqual([true, {}, [], []]);
  });

  test("it fails, naming the assumption, when a cancel does not go through", async () => {
    const desk = await openAlpacaDesk();
    desk.fake.controls.fault({ route: /^DELETE/, fail: 500, times: Infinity });
    expect(failed(await check(desk))).toEqual([
      expect.stringMatching(/cancelled order ends/),
      expect.stringMatching(/leaves no position/),
    ]);
  });
});

test("a mode that is not supported shows in the account's status as soon as an entry meets it", async () => {
  const desk = await openExchangeDesk(startFakeBinanceUsdm);
  const status = async () => accountStatusOf(await desk.gate.load(ACCOUNT), desk.gate.now());
  expect(await status()).toMatchObject({ isUnsupported: false });
  desk.fake.controls.modes({ hedge: true });
  const decision = await desk.propose("r1", { type: "order", symbol: desk.symbol, side: "buy", qty: 1, stopLoss: 97 });
  expect([decision.codes, await status()]).toMatchObject([["account_unsupported"], { isUnsupported: true }]);
});
