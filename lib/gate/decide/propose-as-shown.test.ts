import { expect, test } from "vitest";
import { checkDatabase } from "@/db/checks/doctor";
import type { ActionInput } from "@/lib/core/action";
import type { Decision } from "@/lib/core/messages/decisions";
import type { ShownFacts } from "@/lib/core/state/as-shown";
import { recompute } from "@/lib/features/decisions/trace/readable-decision";
import { MAX_READINGS_LISTED } from "@/lib/features/decisions/trace/readings";
import { readTrace } from "@/lib/features/decisions/trace/trace";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk, type TestDeskOptions } from "@/testing/support/desk";
import { halt } from "../operate/halt";
import { answerHold } from "./approve";
import { MAX_KEPT_REPLY_CHARACTERS, noteShown } from "./note-calls";
import { proposeAsShown, type ShownProposal } from "./propose-as-shown";
import { RETRY_WINDOW_SECONDS } from "./request-for-terms";

const QUOTE = { quotes: { ACME: { bid: "100", ask: "100" } } };
const CLOSE = { type: "close", symbol: "ACME" } as const;

async function open(options?: TestDeskOptions) {
  const desk = await openTestDesk(options);
  const show = (tool: string, facts: ShownFacts = {}, reply: unknown = facts, actor = AGENT) =>
    noteShown(desk.gate, actor, { account: ACCOUNT, tool, args: {}, reply, facts });
  const ask = async (action: ActionInput, fields?: Partial<ShownProposal>) => {
    const outcome = await proposeAsShown(desk.gate, AGENT, { account: ACCOUNT, action, ...fields });
    await desk.gate.idle();
    return outcome as Decision;
  };
  async function readAll() {
    await show("account", { cash: "10000" });
    await show("positions", { positions: {} });
    await show("quote", QUOTE);
  }
  const sent = async () => (await desk.paper.ledger(ACCOUNT)).orders;
  return { desk, show, ask, readAll, sent, wait: (seconds: number) => desk.clock.advanceMs(seconds * 1000) };
}

test("an entry is told which readings it lacks, and its request id stays free", async () => {
  const { show, ask, readAll, sent } = await open();
  await show("account", { cash: "10000" });
  await show("positions", { positions: {} }, "", { ...AGENT, name: "agent-2" });
  await show("quote", { quotes: { BOLT: { bid: "100", ask: "100" } } });
  expect(await ask(buy(1), { requestId: "mine" })).toMatchObject({
    missing: [
      { kind: "positions", ageSeconds: null },
      { kind: "quote", symbol: "ACME", ageSeconds: null },
    ],
  });
  await readAll();
  expect(await ask(buy(1), { requestId: "mine" })).toMatchObject({ verdict: "allowed", replayed: false, changed: [] });
  expect(await sent()).toBe(1);
});

test("readings age as a snapshot taken at the last of them would", async () => {
  const { show, ask, readAll, wait } = await open();
  await readAll();
  wait(300);
  expect(await ask(buy(1), { evaluate: true })).toMatchObject({ verdict: "allowed", kind: "evaluation" });
  wait(1);
  expect(await ask(buy(1))).toMatchObject({ missing: Array(3).fill({ ageSeconds: 301, limitSeconds: 300 }) });
  await readAll();
  wait(61);
  await show("account", { cash: "10000" });
  expect(await ask(buy(1))).toEqual({ missing: [{ kind: "quote", symbol: "ACME", ageSeconds: 61, limitSeconds: 60 }] });
});

test("the order is held against the figures shown, not the gate's own, and the verdict recomputes", async () => {
  const { desk, show, ask } = await open({ mandate: { maxPriceMoveBps: "100" } });
  await show("all", { cash: "9000", positions: { BOLT: "3" }, quotes: { ACME: { bid: "95", ask: "95" } } });
  const decision = await ask(buy(1));
  expect(decision).toMatchObject({ verdict: "rejected", codes: ["price_moved"] });
  expect(decision.changed).toEqual(["cash", "available", "positions.BOLT", "quotes.ACME"]);
  expect(await recompute(desk.db, OPERATOR, { id: decision.id })).toMatchObject([{ agrees: true }]);

  await show("quote", { quotes: { ACME: { bid: "100", ask: "100", observedAt: "2026-01-05T09:00:00.123456789-05:00" } } });
  expect(await ask(buy(1))).toMatchObject({ verdict: "abstained", codes: ["quote_stale"] });
});

test("exits need no reading, and a refusal that no reading would cure is given at once", async () => {
  const { desk, ask } = await open({ positions: { ACME: "10" }, mandate: { symbols: ["ACME"] } });
  const sell = { type: "order", symbol: "ACME", side: "sell" } as const;
  expect(await ask({ ...sell, qty: 11 })).toHaveProperty("missing");
  expect(await ask({ ...sell, qty: 2 })).toMatchObject({ verdict: "allowed" });
  expect(await ask({ ...sell, notional: 300 })).toMatchObject({ verdict: "allowed" });
  expect(await ask(buy(1, "BOLT"))).toMatchObject({ codes: ["symbol_not_allowed"] });
  expect(await ask({ type: "no_trade" })).toMatchObject({ verdict: "abstained" });
  await halt(desk.gate, OPERATOR, { account: ACCOUNT, level: "full" });
  expect(await ask(buy(1))).toMatchObject({ codes: ["halted"] });
  expect(await ask(CLOSE)).toMatchObject({ verdict: "allowed", order: { filledQty: "5" } });
});

test("identical terms make one order, at once or later, until the window has passed", async () => {
  const { ask, readAll, sent, wait } = await open();
  for (let round = 1; round <= 6; round++) {
    await readAll();
    const racing = await Promise.all([ask(buy(1)), ask(buy("1.0")), ask(buy(1), { rationale: "again" })]);
    wait(RETRY_WINDOW_SECONDS - 1);
    const all = [...racing, await ask(buy(1))];
    expect(new Set(all.map(({ id }) => id)).size).toBe(1);
    expect(await sent()).toBe(round);
    wait(1);
  }
});

test("identical terms find the waiting hold and then its order, however old the readings are", async () => {
  const { desk, ask, readAll, sent, wait } = await open({ mandate: { approvalNotional: "500" } });
  await readAll();
  const { id, hold } = await ask(buy(5));
  wait(600);
  expect(await ask(buy(5))).toMatchObject({ id, hold, replayed: true });
  await answerHold(desk.gate, OPERATOR, id, { fingerprint: hold?.fingerprint ?? "", approve: true });
  await desk.gate.idle();
  wait(600);
  expect(await ask(buy(5))).toMatchObject({ id, verdict: "allowed", replayed: true });
  expect(await sent()).toBe(1);
});

test("an order in doubt is never sent again under another id", async () => {
  const { desk, ask, readAll, sent, wait } = await open();
  await readAll();
  await desk.paper.control(ACCOUNT, { submit: "timeout_accepted", lookup: "down" });
  const { id } = await ask(buy(1));
  wait(3600);
  await readAll();
  expect(await ask(buy(1))).toMatchObject({ id, order: { status: "unknown" } });
  expect(await sent()).toBe(1);
});

test("a second round trip, or a second try after a refusal, is not taken for a retry", async () => {
  const { desk, ask, readAll, sent } = await open();
  await readAll();
  await desk.paper.control(ACCOUNT, { submit: "refuse" });
  expect(await ask(buy(1))).toMatchObject({ order: { status: "refused" } });
  for (const action of [buy(1), CLOSE, buy(1), CLOSE]) {
    expect(await ask(action)).toMatchObject({ replayed: false, order: { status: "filled" } });
  }
  expect(await ask(CLOSE)).toMatchObject({ replayed: true });
  expect(await sent()).toBe(4);
});

test("the trace lists the calls since the last order, and the earlier ones that the snapshot rests on", async () => {
  const { desk, show, ask, readAll } = await open();
  const readings = async ({ id }: Decision) => (await readTrace(desk.db, OPERATOR, { id }))?.readings;
  await show("old news");
  await readAll();
  await ask(buy(1));
  await show("quote again", QUOTE);
  await show("news", {}, `\ud800${"x".repeat(MAX_KEPT_REPLY_CHARACTERS)}`);
  await show("another's", {}, "", { ...AGENT, name: "agent-2" });
  const second = await ask(buy(2));
  for (let call = 0; call <= MAX_READINGS_LISTED; call++) await show("later");

  expect(await readings(second)).toMatchObject({
    isCut: false,
    calls: [
      { tool: "account", inSnapshot: true, reply: '{"cash":"10000"}', isWhole: true },
      { tool: "positions", inSnapshot: true },
      { tool: "quote again", inSnapshot: true },
      { tool: "news", inSnapshot: false, isWhole: false },
    ],
  });
  expect(await readings(await ask(CLOSE))).toMatchObject({ isCut: true, calls: { length: MAX_READINGS_LISTED } });
  expect(await checkDatabase(desk.db)).toMatchObject({ ok: true });
});

test("a reading is refused for another's account, and for a figure that is no number", async () => {
  const { show } = await open();
  await expect(show("account", {}, "", { ...AGENT, accounts: ["other"] })).rejects.toMatchObject({ code: "forbidden" });
  await expect(show("account", { cash: "plenty" })).rejects.toThrow(/facts: cash: expected a decimal/);
});
