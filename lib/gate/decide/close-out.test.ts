// @module-tag slow
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { findEvents } from "@/db/log";
import { COMMAND_LINE } from "@/lib/core/actor";
import { leftToClose } from "@/lib/core/closing/left-to-close";
import { mandateSchema } from "@/lib/core/rules";
import { pushSchema } from "@/lib/venues/feed/protocol";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { ACCOUNT, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { openExchangeDesk } from "@/testing/support/exchange-desk";
import { FAKE_EXCHANGES } from "@/testing/support/fake-exchanges";
import { saveGroup } from "@/testing/support/group-desk";
import { collectFeed, pushFeed } from "../accounts/feed-venue";
import { openAccount } from "../accounts/open-account";
import { actByHand } from "../operate/act-by-hand";
import { halt, resume } from "../operate/halt";
import { syncAccount, syncAll } from "../reconcile/sync";

async function flatten({ gate }, account = ACCOUNT) {
  await halt(gate, OPERATOR, { account, level: "flatten" });
  await gate.idle();
}

async function closesOf({ db }) {
  const proposed = await findEvents(db, { types: ["decision.proposed"] });
  return proposed.map(({ body }) => body).filter(({ agent }) => agent === "the gate");
}

const leftIn = async ({ gate }, account = ACCOUNT) => leftToClose(await gate.load(account), gate.now());

async function passFor(desk, seconds, everySeconds) {
  for (let passed = 0; passed < seconds; passed += everySeconds) {
    desk.clock.advanceMs(everySeconds * 1000);
    await syncAll(desk.gate);
  }
}

test("two servers that flatten and pass at once make one close for each symbol", async () => {
  const desk = await openTestDesk({ positions: { ACME: "10", BOLT: "4" } });
  const other = await desk.openAnother();
  await desk.paper.control(ACCOUNT, { fills: "manual" });
  await Promise.all([flatten(desk), flatten(other), syncAll(desk.gate), syncAll(other.gate)]);
  await Promise.all([passFor(desk, 120, 60), passFor(other, 120, 60)]);

  expect((await closesOf(desk)).map(({ action }) => action.symbol).sort()).toEqual(["ACME", "BOLT"]);
  expect((await closesOf(desk))[0].rationale).toBe("operator-1 flattened the account.");
  expect(await leftIn(desk)).toMatchObject([{ stage: "sent" }, { stage: "sent" }]);
});

test("a flatten is stored while the venue hangs, and a resume in the meantime stops its close", async () => {
  const desk = await openTestDesk({ positions: { ACME: "10" } });
  const other = await desk.openAnother();
  const wire = new EventTarget();
  const mended = once(wire, "mended");
  let reads = 0;
  // The first read follows the halt. The second is the close's own, by when it has been found due.
  desk.intercept((venue) => ({
    read: (...call) => (++reads < 2 ? venue.read(...call) : mended.then(() => venue.read(...call))),
  }));
  await halt(desk.gate, OPERATOR, { account: ACCOUNT, level: "flatten" });
  await expect.poll(() => reads).toBe(2);

  await resume(other.gate, OPERATOR, { account: ACCOUNT });
  wire.dispatchEvent(new Event("mended"));
  await desk.gate.idle();
  expect(await closesOf(desk)).toEqual([]);
});

test("an agent can neither cancel the gate's close nor hold it up with an order that looks like one", async () => {
  const desk = await openTestDesk({ positions: { ACME: "10" } });
  await desk.paper.control(ACCOUNT, { fills: "manual" });
  const decoy = { type: "order", symbol: "ACME", side: "sell", qty: 1, limitPrice: 104 };
  expect((await desk.propose(decoy, { requestId: `rest-of-${"0".repeat(24)}-2` })).order.status).toBe("working");
  await flatten(desk);
  const closes = await closesOf(desk);
  expect(closes).toHaveLength(1);

  const action = { type: "cancel", requestId: closes[0].requestId };
  expect(await desk.propose(action)).toMatchObject({ verdict: "rejected", codes: ["gate_close"] });
  expect((await actByHand(desk.gate, OPERATOR, { account: ACCOUNT, requestId: "by-hand", action })).verdict).toBe("allowed");
});

test.each(["mandate", "limits"])("onLoss waits for prices, however many unexplained falls passed the %s", async (limited) => {
  const limit = { maxDrawdown: 200 };
  const mandate = { onLoss: "close", ...(limited === "mandate" && limit) };
  const desk = await openTestDesk({ cash: "10000", positions: { ACME: "10" }, mandate });
  await saveGroup(desk, [ACCOUNT], limited === "limits" ? limit : {});
  for (let falls = 0; falls < 24; falls++) {
    await desk.paper.adjust(ACCOUNT, { cash: "-310", explained: false });
    await passFor(desk, 240, 120);
  }
  expect(await closesOf(desk)).toEqual([]);

  await desk.paper.setQuotes([{ symbol: "ACME", bid: "70", ask: "70" }]);
  await passFor(desk, 1, 1);
  await desk.gate.idle();
  expect((await desk.paper.ledger(ACCOUNT)).positions).toEqual({});
});

test("less than a step makes no decision, and no event after the first read", async () => {
  const desk = await openTestDesk({ positions: { ACME: "0.5" } });
  await flatten(desk);
  const { length } = await desk.events();
  await passFor(desk, 300, 30);
  expect([await closesOf(desk), await leftIn(desk), (await desk.events()).length]).toEqual([[], [], length]);
});

test("refusals while the market is closed come ever more rarely, and the close goes once it opens", async () => {
  const desk = await openTestDesk({ positions: { ACME: "10" } });
  await desk.paper.control(ACCOUNT, { market: "closed" });
  const mend = desk.intercept(() => ({ submit: async () => ({ outcome: "refused", reason: "Not now." }) }));
  await flatten(desk);
  await passFor(desk, 3600, 30);
  expect(await closesOf(desk)).toHaveLength(7);
  expect(await leftIn(desk)).toMatchObject([
    { stage: "retrying", obstacle: "market_closed", retry: { after: "refused", reason: "Not now." } },
  ]);

  mend();
  await desk.paper.control(ACCOUNT, { market: "open" });
  await passFor(desk, 1, 1);
  expect((await desk.paper.ledger(ACCOUNT)).positions).toEqual({});
});

test("a refused close is tried again although the venue's poll never comes due", async () => {
  const desk = await openTestDesk({ positions: { ACME: "10" } });
  desk.intercept(() => ({ isDueForPoll: () => false }));
  await desk.paper.control(ACCOUNT, { submit: "refuse" });
  await flatten(desk);
  await passFor(desk, 30, 30);
  expect([(await closesOf(desk)).length, await leftIn(desk)]).toEqual([2, []]);
});

test("a shadow account records one close, and sends nothing", async () => {
  const desk = await openTestDesk();
  const account = "shadow";
  const mandate = mandateSchema.parse({ symbols: ["ACME"] });
  await openAccount(desk, COMMAND_LINE, { venue: "feed", id: account, mandate, evidence: "shadow" });
  const portfolio = { cash: 100, positions: [{ symbol: "ACME", qty: 3 }] };
  const quotes = [{ symbol: "ACME", bid: 10, ask: 10 }];
  const push = { account, market: { open: true }, quotes, portfolio, book: { orders: [], legs: [] } };
  await pushFeed(desk.gate, COMMAND_LINE, pushSchema.parse(push));

  await flatten(desk, account);
  await passFor(desk, 120, 30);
  expect(await closesOf(desk)).toMatchObject([{ evidence: "shadow", action: { type: "close", symbol: "ACME" } }]);
  expect(await leftIn(desk, account)).toMatchObject([{ qty: "3", stage: "recorded" }]);
  expect((await collectFeed(desk.gate, COMMAND_LINE, { account })).orders).toEqual([]);
});

test("a replay is not closed, by a flatten or by onLoss", async () => {
  const desk = await openTestDesk({ positions: { ACME: "10" }, mandate: { maxDailyLoss: 10, onLoss: "close" } });
  const { config, mandate } = await desk.gate.load(ACCOUNT);
  const { venueFor } = desk.paper;
  desk.paper.venueFor = () => venueFor(ACCOUNT);
  await desk.gate.transact("past", (draft) => {
    draft.emit("account.opened", { config: { ...config, id: "past", evidence: "replay" }, by: "a test" });
    draft.emitMandate(mandate.rules, "a test");
    draft.emit("halt.set", { level: "flatten", by: "a test" });
  });
  await syncAccount(desk.gate, "past");
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "90", ask: "90" }]);
  await syncAccount(desk.gate, "past");
  expect(await desk.events("limit.latched")).toHaveLength(1);
  expect([await closesOf(desk), await desk.events("loss_close.began")]).toEqual([[], []]);
});

test("at Alpaca, a flatten ends the legs, a resting exit and a resting entry, and sells once", async () => {
  const desk = await openAlpacaDesk();
  const entry = { type: "order", symbol: "ACME", side: "buy", qty: 10, stopLoss: 95, takeProfit: 110 };
  await desk.propose("held", entry);
  await desk.propose("resting", { ...entry, qty: 3, limitPrice: 98 });
  expect(desk.standing()).toContain("stop 10 at 95");

  await flatten(desk);
  for (let passes = 0; passes < 4; passes++) await desk.pass(20);
  expect([desk.fake.positions(), desk.standing(), await desk.breaks(), await leftIn(desk)]).toEqual([{}, [], [], []]);
  expect(await closesOf(desk)).toHaveLength(1);
});

test("at Alpaca, a view that still shows the position after its close gets no second one", async () => {
  const desk = await openAlpacaDesk();
  await desk.propose("held", { type: "order", symbol: "ACME", side: "buy", qty: 10, stopLoss: 95 });
  await desk.pass(60);
  desk.fake.controls.freezePortfolio(true);
  await flatten(desk);
  for (let passes = 0; passes < 4; passes++) await desk.pass(20);
  expect(await leftIn(desk)).toMatchObject([{ stage: "confirming" }]);

  desk.fake.controls.freezePortfolio(false);
  await desk.pass(20);
  expect([desk.fake.positions(), (await closesOf(desk)).length, await leftIn(desk)]).toEqual([{}, 1, []]);
});

test("at Alpaca, a view that stays frozen until it is believed does not make the gate sell short", async () => {
  const desk = await openAlpacaDesk();
  await desk.propose("held", { type: "order", symbol: "ACME", side: "buy", qty: 10, stopLoss: 95 });
  await desk.pass(60);
  desk.fake.controls.freezePortfolio(true);
  await flatten(desk);
  for (let passes = 0; passes < 8; passes++) await desk.pass(300);
  expect(desk.fake.positions()).toEqual({});
  expect(await leftIn(desk)).toMatchObject([{ stage: "confirming" }]);

  desk.fake.controls.freezePortfolio(false);
  for (let passes = 0; passes < 2; passes++) await desk.pass(300);
  expect([desk.fake.positions(), (await closesOf(desk)).length, await leftIn(desk)]).toEqual([{}, 1, []]);
});

describe.each(FAKE_EXCHANGES)("at $label", ({ start }) => {
  async function holdingTwo() {
    const desk = await openExchangeDesk(start);
    await desk.propose("held", { type: "order", symbol: desk.symbol, side: "buy", qty: 2, stopLoss: 95 });
    expect(desk.legs()).toEqual(["stopLoss 2 at 95"]);
    return desk;
  }

  test("a flatten closes the position, and leaves no stop behind", async () => {
    const desk = await holdingTwo();
    await flatten(desk);
    await desk.pass();
    expect([(await desk.snapshot()).positions, desk.legs(), await desk.breaks(), await leftIn(desk)]).toEqual([{}, [], [], []]);
    expect(await closesOf(desk)).toHaveLength(1);
  });

  test("the rest of a close that the exchange cut short is not sold after a resume, and keeps its stop", async () => {
    const desk = await holdingTwo();
    desk.fake.controls.fills("manual");
    await flatten(desk);
    await desk.pass(40);
    await resume(desk.gate, OPERATOR, { account: ACCOUNT });
    desk.fake.controls.fills("auto");
    for (let passes = 0; passes < 2; passes++) await desk.pass(40);
    expect([(await desk.snapshot()).positions, desk.legs()]).toEqual([{ [desk.symbol]: "2" }, ["stopLoss 2 at 95"]]);
  });

  test("a close that the exchange cuts short goes on by its rest alone", async () => {
    const desk = await holdingTwo();
    desk.fake.controls.fills("manual");
    await flatten(desk);
    for (let passes = 0; passes < 3; passes++) await desk.pass(40);
    desk.fake.controls.fills("auto");
    for (let passes = 0; passes < 2; passes++) await desk.pass(40);

    const kinds = (await closesOf(desk)).map(({ requestId }) => requestId.split("-")[0]);
    expect(kinds).toEqual(["flatten", "rest", "rest", "rest", "rest"]);
    expect([(await desk.snapshot()).positions, desk.legs()]).toEqual([{}, []]);
  });
});
