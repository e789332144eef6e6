import { expect, test } from "vitest";
import { loadDecisionRecord } from "@/db/decision-record";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { recallOutcomes } from "../outcomes/recall-outcomes";
import { rememberTrade } from "../outcomes/remember-trade";
import { loadTraceMemory } from "./trace-memory";

test("a recall of outcomes on a snapshot is on the trace, with what was used", async () => {
  const desk = await openTestDesk();
  await rememberTrade(desk.gate, AGENT, { account: ACCOUNT, trade: { symbol: "ACME", direction: "long", net: "-40" } });
  const snapshotId = (await desk.snapshot()).id;
  const { memories } = await recallOutcomes(desk.gate, AGENT, {
    account: ACCOUNT,
    symbol: "ACME",
    snapshotId,
    order: "losses_first",
  });
  const { id } = await desk.propose(buy(1), { snapshotId, usedMemory: [memories[0].id] });

  const trade = { standing: "eligible", used: true, outcome: "Trade: long ACME, net -40 USD" };
  expect(await loadTraceMemory(desk.db, OPERATOR, await loadDecisionRecord(desk.db, id))).toMatchObject({
    retrievals: [{ via: "recall", query: "outcomes in ACME", candidates: [trade, { id: "belief:ACME:", used: false }] }],
    used: [trade],
  });
});
