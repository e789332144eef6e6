import { expect, test } from "vitest";
import { type Actor, COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { queriesInThread } from "@/lib/doors/runtime/queries";
import { acknowledgeBreak } from "@/lib/gate/operate/acknowledge-break";
import { halt } from "@/lib/gate/operate/halt";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { GROUP, openMember, proposeFor, saveGroup } from "@/testing/support/group-desk";
import { RECORD_OPERATIONS } from "./records";

type Name = keyof typeof RECORD_OPERATIONS;
const LISTS: Name[] = ["listAccounts", "listTrades", "listFills", "listBreaks", "listActivity"];

/** Also checks that the reply is its published schema's, with nothing left over. */
async function call(desk: TestDesk, name: Name, input: object = {}, actor: Actor = OPERATOR) {
  const operation = RECORD_OPERATIONS[name];
  const context = { desk, actor, queries: queriesInThread(desk.db), publicUrl: desk.gate.publicUrl };
  const reply = await operation.run(context, parseInput(operation.input, input));
  expect(operation.output.parse(reply)).toEqual(reply);
  return reply;
}

/** Each account makes a trade before it joins the group and one after, and has a break. `main` ends with a position. */
async function openFund(): Promise<TestDesk> {
  const desk = await openTestDesk({ feeBps: "10", mandate: { settleGraceSeconds: 0 } });
  await openMember(desk, "other", { mandate: { settleGraceSeconds: 0 } });
  await openMember(desk, "outsider");
  for (const qty of [1, 2]) {
    if (qty === 2) await saveGroup(desk, [ACCOUNT, "other"]);
    for (const account of [ACCOUNT, "other", "outsider"]) {
      await proposeFor(desk, account, `open-${qty}`, buy(qty));
      await proposeFor(desk, account, `close-${qty}`, { type: "close", symbol: "ACME" });
    }
  }
  await desk.propose({ ...buy(5, "BOLT"), stopLoss: 90 });
  await desk.propose({ ...buy(3), limitPrice: 99 });
  desk.clock.advanceMs(60_000);
  for (const account of [ACCOUNT, "other"]) await desk.paper.adjust(account, { cash: "-500", explained: false });
  await syncAll(desk.gate);
  return desk;
}

test("the lists give a group's trades and fills from when its members joined, and an account its positions and orders", async () => {
  const desk = await openFund();
  expect((await call(desk, "listTrades", { group: GROUP })).items).toMatchObject([
    { account: "other", peakQty: "2", net: "0" },
    { account: ACCOUNT, peakQty: "2", net: "-0.4", currency: "USD", evidence: "paper", decisionId: expect.any(String) },
  ]);
  expect(
    (await call(desk, "listFills", { group: GROUP })).items.map(({ account, qty, fee, net }) => [account, qty, fee, net]),
  ).toEqual([
    [ACCOUNT, "5", "0.5", null],
    ["other", "2", "0", "0"],
    ["other", "2", "0", null],
    [ACCOUNT, "2", "0.2", "-0.4"],
    [ACCOUNT, "2", "0.2", null],
  ]);
  expect((await call(desk, "listFills", { from: "2026-01-05T16:00:01+01:00" })).items).toEqual([]);
  expect((await call(desk, "listAccounts", { group: GROUP })).items.map(({ id }) => id)).toEqual([ACCOUNT, "other"]);
  expect(await call(desk, "readAccount", { id: ACCOUNT })).toMatchObject({
    cash: "8998.9",
    equity: "9498.9",
    positions: [{ symbol: "BOLT", qty: "5", value: "500", stops: [{ price: "90", qty: "5" }] }],
    orders: [{ symbol: "ACME", qty: "3", limitPrice: "99", status: "working" }],
  });
});

test("every list can be read a row at a time, and refuses a cursor that is not one", async () => {
  const desk = await openFund();
  for (const name of LISTS) {
    const { items } = await call(desk, name, { limit: 200 });
    expect(items.length, name).toBeGreaterThan(1);
    const paged = [];
    for (let cursor: string | null | undefined; cursor !== null; ) {
      const page = await call(desk, name, { limit: 1, cursor });
      paged.push(...page.items);
      cursor = page.nextCursor;
    }
    expect(paged, name).toEqual(items);
    await expect(call(desk, name, { cursor: "41" })).rejects.toThrow("cursor: expected the nextCursor of an earlier page");
    await expect(call(desk, name, { account: "other" }, AGENT)).rejects.toMatchObject({ code: "forbidden" });
    await expect(call(desk, name, { account: "absent" })).rejects.toMatchObject({ code: "not_found" });
    await expect(call(desk, name, { group: "absent" })).rejects.toMatchObject({ code: "not_found" });
  }
});

test("a person is told who halted or acknowledged and why, and an agent is not", async () => {
  const desk = await openFund();
  const [{ seq }] = (await call(desk, "listBreaks", { account: ACCOUNT })).items;
  await acknowledgeBreak(desk.gate, OPERATOR, { account: ACCOUNT, seq, note: "a private word" });
  await halt(desk.gate, OPERATOR, { account: ACCOUNT, level: "pause", note: "a private word" });
  await halt(desk.gate, OPERATOR, { group: GROUP, level: "pause", note: "a private word" });

  expect((await call(desk, "listBreaks", { status: "open" })).items).toMatchObject([
    { account: "other", kind: "cash_unexplained" },
  ]);
  expect((await call(desk, "listBreaks", { status: "acknowledged" })).items).toMatchObject([
    { account: ACCOUNT, acknowledgedBy: OPERATOR.name, note: "a private word" },
  ]);
  expect(await call(desk, "readAccount", { id: ACCOUNT }, COMMAND_LINE)).toMatchObject({
    halt: { level: "pause", by: OPERATOR.name, note: "a private word" },
    groups: [{ name: GROUP, halt: { by: OPERATOR.name } }],
    entryBlockers: ["halted"],
  });
  const replies = [await call(desk, "readAccount", { id: ACCOUNT }, AGENT)];
  for (const name of LISTS) replies.push(await call(desk, name, { group: GROUP }, AGENT));
  expect(JSON.stringify(replies)).not.toMatch(/private|operator-1|"other"|outsider/);
  expect(replies.filter(({ items }) => items?.length === 0)).toEqual([]);
});
