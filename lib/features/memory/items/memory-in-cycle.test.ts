import { expect, test } from "vitest";
import { readContent } from "@/db/contents";
import { rememberSchema } from "@/lib/core/messages/memory";
import { answerHold } from "@/lib/gate/decide/approve";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { remember } from "./remember";

const note = (desk: TestDesk, id: string, text: string, more = {}) =>
  remember(desk.gate, OPERATOR, rememberSchema.parse({ id, text, kind: "lesson", source: "review", account: ACCOUNT, ...more }));
const ask = (desk: TestDesk, query?: string) => takeSnapshot(desk.gate, AGENT, { account: ACCOUNT, query });

test("a snapshot shows what is eligible, and the log keeps that with the fate of the rest", async () => {
  const desk = await openTestDesk();
  const old = await note(desk, "old", "Momentum works.");
  const current = await note(desk, "new", "Momentum stopped.", { supersedes: "old" });
  desk.clock.advanceMs(120_000);

  const { context, layers } = await ask(desk, "momentum");
  expect(context).toContain('- "new": lesson from "review", 2 minutes old\n> Momentum stopped.');
  expect(context).not.toContain("Momentum works.");
  expect(Object.keys(layers.memory)).toEqual(["items.new"]);
  expect(layers.memory["items.new"]).toMatchObject({ source: "review", seq: current.seq, value: { text: "Momentum stopped." } });

  const memory = (await desk.events("snapshot.taken")).at(-1)?.body.memory;
  expect(memory?.fates).toContainEqual({ seq: old.seq, standing: "excluded", codes: ["superseded"] });
  expect(await readContent(desk.db, memory?.layer ?? "")).toEqual(layers.memory);
});

test("a query that nothing fits is told so", async () => {
  const desk = await openTestDesk();
  expect((await ask(desk, "momentum")).context).toContain("Nothing remembered fits this snapshot.");
  expect((await ask(desk)).context).not.toContain("## Memory");
});

test("the recent decisions read the same after one idle tick and after several", async () => {
  const desk = await openTestDesk();
  const recent = async () => (await ask(desk)).context.split("## Recent decisions")[1];
  await desk.propose(buy(1), { rationale: "Rule A" });
  await desk.propose({ type: "no_trade" });
  const afterOne = await recent();
  expect(afterOne).toBe(
    " (context, not precedent; alike ones appear once)\n- chose not to trade\n- buy ACME: allowed, order filled",
  );
  for (let tick = 0; tick < 6; tick++) {
    desk.clock.advanceMs(60_000);
    await desk.propose({ type: "no_trade" });
  }
  expect(await recent()).toBe(afterOne);
});

test("flags name their cause and leave the verdict alone", async () => {
  const desk = await openTestDesk();
  await note(desk, "fine", "Gaps fade.");
  await note(desk, "elsewhere", "Gaps run.", { venue: "south" });
  const rationale = "Rule A applies, 6 ticks since my last trade.";
  expect(await desk.propose(buy(1), { usedMemory: ["fine"] })).toMatchObject({ verdict: "allowed", flags: [] });
  expect(await desk.propose(buy(2), { usedMemory: ["fine", "elsewhere", "nothing"], rationale })).toMatchObject({
    verdict: "allowed",
    flags: ["used_ineligible_memory", "invented_rule", "cadence"],
  });
  const judged = (await desk.events("decision.judged")).at(-1)?.body;
  expect(judged?.flagDetails?.map(({ detail }) => detail)).toEqual([
    "elsewhere",
    "nothing",
    "Rule A",
    "6 ticks since my last trade",
  ]);
});

test("the reason given for no trade is read like a rationale", async () => {
  const desk = await openTestDesk();
  expect((await desk.propose({ type: "no_trade", reason: "Rule B says to wait." })).flags).toEqual(["invented_rule"]);
});

test("an approval keeps the flags of the proposal, whatever was remembered meanwhile", async () => {
  const desk = await openTestDesk({ mandate: { approvalNotional: 100 } });
  const held = await desk.propose(buy(5), { usedMemory: ["late"], rationale: "Rule A" });
  await note(desk, "late", "Written afterwards.");
  const approved = await answerHold(desk.gate, OPERATOR, held.id, { fingerprint: held.hold?.fingerprint ?? "", approve: true });
  expect(approved).toMatchObject({ verdict: "allowed", flags: ["used_ineligible_memory", "invented_rule"] });
  const [first, second] = await desk.events("decision.judged");
  expect(second?.body.usedFates).toEqual(first?.body.usedFates);
});
