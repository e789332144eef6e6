import { expect, test } from "vitest";
import { notePass } from "@/db/background";
import { type Actor, COMMAND_LINE } from "@/lib/core/actor";
import { mandateSchema } from "@/lib/core/rules";
import { HOUR_MS, iso } from "@/lib/core/time";
import { setMandate } from "@/lib/gate/accounts/set-mandate";
import { answerHold } from "@/lib/gate/decide/approve";
import { acknowledgeBreak } from "@/lib/gate/operate/acknowledge-break";
import { halt, resume } from "@/lib/gate/operate/halt";
import { markTransfer } from "@/lib/gate/operate/mark-transfer";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { openMember, proposeFor, saveGroup } from "@/testing/support/group-desk";
import { activityFilterSchema } from "./filter";
import { listActivity } from "./list-activity";

const user = (email: string): Actor => ({ ...OPERATOR, name: email, person: email });
const [ANN, BOB] = [user("ann@example.com"), user("bob@example.com")];

const page = (desk: TestDesk, filter = {}, actor = OPERATOR) =>
  listActivity(desk.db, actor, activityFilterSchema.parse(filter), desk.gate.now());
const oldestFirst = async (desk: TestDesk, filter = {}, actor = OPERATOR) => (await page(desk, filter, actor)).items.reverse();
const quote = (desk: TestDesk, symbol: string, price: string) => desk.paper.setQuote({ symbol, bid: price, ask: price });
const sync = (desk: TestDesk) => syncAccount(desk.gate, ACCOUNT);
const bracket = (symbol: string) => ({ ...buy(10, symbol), stopLoss: 95, takeProfit: 120 });

test("a stop-out stands in the hour in which the venue filled it, with the trade's net, however late it is booked", async () => {
  const desk = await openTestDesk();
  const entry = await desk.propose(bracket("ACME"));
  desk.clock.advanceMs(HOUR_MS + 5 * 60_000);
  await quote(desk, "ACME", "90");
  desk.clock.advanceMs(3 * HOUR_MS);
  await sync(desk);

  expect(await oldestFirst(desk, { from: "2026-01-05T16:00:00Z", to: "2026-01-05T17:00:00Z" })).toMatchObject([
    {
      at: "2026-01-05T16:05:00.000Z",
      kind: "stop_out",
      type: "stop",
      net: "-100",
      currency: "USD",
      path: `/decisions/${entry.id}`,
      summary: "The stop sold 10 ACME at 90.00. That closed the trade, at a net of −100.00 USD.",
    },
  ]);
  expect(await oldestFirst(desk, { from: "2026-01-05T17:00:00Z" })).toEqual([]);
});

test("a stop in profit, a target, an outside fill and a liquidation are told apart", async () => {
  const desk = await openTestDesk();
  await desk.propose(bracket("ACME"));
  await desk.propose(bracket("BOLT"));
  await quote(desk, "ACME", "118");
  await desk.propose({ type: "set_stop", symbol: "ACME", stopLoss: 116 });
  await quote(desk, "ACME", "115");
  await quote(desk, "BOLT", "121");
  await desk.paper.fill(ACCOUNT, { symbol: "ACME", side: "buy", qty: "2", price: "115" });
  await desk.paper.fill(ACCOUNT, { symbol: "ACME", side: "sell", qty: "2", price: "110", forced: true });
  await sync(desk);

  const fills = await oldestFirst(desk, { kind: "fill,stop_out" });
  expect(fills.map(({ kind, type, symbol }) => `${kind} ${type} ${symbol}`)).toEqual([
    "fill order_fill ACME",
    "fill order_fill BOLT",
    "stop_out stop ACME",
    "fill target BOLT",
    "fill outside_fill ACME",
    "stop_out liquidation ACME",
  ]);
  expect(await oldestFirst(desk, { kind: "halt" })).toMatchObject([{ author: "the gate" }]);
});

test("a target that fills at a price from after a split is no stop-out", async () => {
  const desk = await openTestDesk();
  await desk.propose(bracket("ACME"));
  await desk.paper.split("ACME", "2");
  desk.clock.advanceMs(1000);
  await quote(desk, "ACME", "61");
  await sync(desk);
  expect((await oldestFirst(desk, { kind: "split,fill,stop_out" })).map(({ type }) => type)).toEqual([
    "order_fill",
    "split",
    "target",
  ]);
});

test("what people did has its author and note, which an agent is not told", async () => {
  const mandate = { symbols: ["ACME"], approvalNotional: 500, secondApprovalNotional: 2000 };
  const desk = await openTestDesk({ mandate });
  const answer = (actor: Actor, { id, hold }, approve: boolean, note: string) =>
    answerHold(desk.gate, actor, id, { fingerprint: hold.fingerprint, approve, note });
  const large = await desk.propose(buy(20));
  await answer(ANN, large, true, "looks right");
  await answer(BOB, large, true, "agreed");
  await answer(ANN, await desk.propose(buy(6)), false, "enough");
  await desk.propose(buy(7));
  await halt(desk.gate, ANN, { account: ACCOUNT, level: "full", note: "news" });
  await resume(desk.gate, BOB, { account: ACCOUNT, note: "calm" });
  await setMandate(desk.gate, ANN, {
    account: ACCOUNT,
    mandate: mandateSchema.parse({ ...mandate, maxDailyLoss: 9 }),
    note: "tighter",
  });
  await desk.propose(buy(8));
  desk.clock.advanceMs(24 * HOUR_MS);
  await sync(desk);

  const kind = "approval,halt,resume,mandate";
  expect((await oldestFirst(desk, { kind })).map(({ type, author, note }) => [type, author, note])).toEqual([
    ["mandate_set", COMMAND_LINE.name, null],
    ["first_approval", ANN.name, "looks right"],
    ["approved", BOB.name, "agreed"],
    ["declined", ANN.name, "enough"],
    ["halted", ANN.name, "news"],
    ["void", ANN.name, null],
    ["resumed", BOB.name, "calm"],
    ["mandate_set", ANN.name, "tighter"],
    ["expired", null, null],
  ]);
  const toAgent = await oldestFirst(desk, {}, AGENT);
  expect(toAgent).toHaveLength((await oldestFirst(desk)).length);
  expect(JSON.stringify(toAgent)).not.toMatch(/example\.com|looks right|agreed|enough|news|calm|tighter/);
});

test("cash is followed from a charge to an unexplained fall, its latch, its break and its rebooking", async () => {
  const desk = await openTestDesk({ mandate: { maxDailyLoss: 500 } });
  await sync(desk);
  for (const move of [
    () => desk.paper.charge(ACCOUNT, { amount: "-2.5" }),
    () => desk.paper.adjust(ACCOUNT, { cash: "100", explained: true }),
    () => desk.paper.adjust(ACCOUNT, { cash: "-900", explained: false }),
    async () => {},
  ]) {
    desk.clock.advanceMs(600_000);
    await move();
    await sync(desk);
  }
  const [found] = await desk.events("break.recorded");
  await acknowledgeBreak(desk.gate, ANN, { account: ACCOUNT, seq: found.seq, note: "asking" });
  await markTransfer(desk.gate, BOB, { account: ACCOUNT, note: "my withdrawal" });

  const items = await oldestFirst(desk, { kind: "charge,transfer,latch,break" });
  expect(items.map(({ type, amount, author }) => [type, amount, author])).toEqual([
    ["charge", "-2.5", null],
    ["transfer", "100", null],
    ["unexplained_cash", "-900", null],
    ["latched", null, null],
    ["break_recorded", null, null],
    ["break_acknowledged", null, ANN.name],
    ["cash_rebooked", null, BOB.name],
    ["reopened", null, null],
  ]);
  expect(items[3].summary).toContain("a loss of 902.50 USD against 500.00 USD");
  expect(items[5].summary).toBe("A break was acknowledged: unexplained cash.");
});

test("pages of any size give each row once among equal times, while more arrive", async () => {
  const desk = await openTestDesk();
  await openMember(desk, "other");
  await saveGroup(desk, [ACCOUNT, "other"]);
  await notePass(desk.db, desk.gate.now());
  for (let round = 0; round < 3; round++) {
    await desk.propose(buy(round + 1));
    await proposeFor(desk, "other", `r${round}`, buy(round + 1));
    await halt(desk.gate, ANN, { group: "fund", level: "pause" });
    await resume(desk.gate, ANN, { group: "fund" });
  }
  desk.clock.advanceMs(HOUR_MS);
  await notePass(desk.db, desk.gate.now());

  for (const limit of [1, 2, 7]) {
    const whole = (await page(desk)).items;
    expect(whole.filter(({ at }) => at === "2026-01-05T15:00:00.000Z")).toHaveLength(22);
    const paged = [];
    for (let cursor: string | null | undefined; cursor !== null; ) {
      const next = await page(desk, { limit, cursor });
      if (cursor === undefined) await desk.propose({ type: "no_trade" });
      paged.push(...next.items);
      cursor = next.nextCursor;
    }
    expect(paged).toEqual(whole);
  }
});

test("an unwatched period is listed for every period that it reaches into, unless the account came later", async () => {
  const desk = await openTestDesk();
  await notePass(desk.db, desk.gate.now());
  desk.clock.advanceMs(3 * HOUR_MS);
  await notePass(desk.db, desk.gate.now());
  await openMember(desk, "later");
  const unwatched = (filter: object) => oldestFirst(desk, { kind: "unwatched", ...filter });

  expect(await unwatched({ from: "2026-01-05T16:00:00Z", to: "2026-01-05T17:00:00Z" })).toMatchObject([
    { at: "2026-01-05T15:00:00.000Z", until: "2026-01-05T18:00:00.000Z", summary: "No server watched the accounts for 3 h." },
  ]);
  expect(await unwatched({ from: "2026-01-05T18:00:00Z" })).toEqual([]);
  expect(await unwatched({ to: "2026-01-05T15:00:00Z" })).toEqual([]);
  expect(await unwatched({ account: "later" })).toEqual([]);
  desk.clock.advanceMs(HOUR_MS);
  expect(await unwatched({ account: "later" })).toMatchObject([{ at: iso(desk.clock.nowMs() - HOUR_MS), until: null }]);
});

test("a filter that cannot be met is refused, with its cause", async () => {
  const desk = await openTestDesk();
  await expect(page(desk, { account: ACCOUNT, group: "fund" })).rejects.toThrow("give an account or a group, not both");
  await expect(page(desk, { from: "2026-02-01", to: "2026-01-01" })).rejects.toThrow("to: it is before `from`.");
  await expect(page(desk, { account: "absent" })).rejects.toMatchObject({ code: "not_found" });
  await expect(page(desk, { account: "absent" }, AGENT)).rejects.toMatchObject({ code: "forbidden" });
  await expect(page(desk, {}, { ...AGENT, role: "feed" })).rejects.toMatchObject({ code: "forbidden" });
});

test("a margin call and its end are listed with their figures", async () => {
  const desk = await openTestDesk({ leverage: "10", mandate: { maxLeverage: 10 } });
  await desk.paper.fill(ACCOUNT, { symbol: "ACME", side: "buy", qty: "900", price: "100" });
  for (const price of ["98", "110"]) {
    desk.clock.advanceMs(60_000);
    await quote(desk, "ACME", price);
    await sync(desk);
  }
  expect((await oldestFirst(desk, { kind: "margin_call" })).map(({ summary }) => summary)).toEqual([
    "Maintenance margin passed half of equity: 4,410.00 USD against equity of 8,200.00 USD.",
    "The margin call ended, with maintenance margin of 4,950.00 USD against equity of 19,000.00 USD.",
  ]);
});

test("the closing that a latch began is followed to its end", async () => {
  const desk = await openTestDesk({ mandate: { maxDailyLoss: 50, onLoss: "close" } });
  await desk.propose(buy(10));
  await quote(desk, "ACME", "90");
  await sync(desk);
  await sync(desk);
  expect((await oldestFirst(desk)).slice(3).map(({ type }) => type)).toEqual([
    "latched",
    "closing_began",
    "proposal",
    "order_fill",
    "closing_finished",
  ]);
});
