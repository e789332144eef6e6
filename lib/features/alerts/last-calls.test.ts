import { expect, test } from "vitest";
import { ACCOUNT, AGENT, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { listLastCalls, noteCall, storeCalls } from "./last-calls";

test("only an agent's calls to an account that it has are kept, and only that account's readers see them", async () => {
  const { gate, db } = await openTestDesk();
  noteCall(gate, AGENT);
  noteCall(gate, OPERATOR, ACCOUNT);
  noteCall(gate, { ...AGENT, name: "stranger", accounts: ["other"] }, ACCOUNT);
  noteCall(gate, { ...AGENT, name: "lost", accounts: null }, "missing");
  await storeCalls(gate);
  expect(await listLastCalls(db, OPERATOR)).toEqual([{ account: ACCOUNT, evidence: "paper", agent: AGENT.name, at: gate.now() }]);
  expect(await listLastCalls(db, { ...OPERATOR, accounts: ["other"] })).toEqual([]);
});

test("a slower server does not put an earlier call in a later one's place, but a clock that was set back does", async () => {
  const desk = await openTestDesk();
  const [{ gate, db, clock }, slower] = [desk, (await desk.openAnother()).gate];
  const times = async () => (await listLastCalls(db, OPERATOR)).map(({ at }) => at);
  noteCall(slower, AGENT);
  clock.advanceMs(1000);
  noteCall(gate, AGENT);
  await storeCalls(gate);
  await storeCalls(slower);
  expect(await times()).toEqual(["2026-01-05T15:00:01.000Z"]);

  const setBack = { ...gate, now: () => "2026-01-05T14:00:00.000Z" };
  noteCall(setBack, AGENT);
  await storeCalls(setBack);
  expect(await times()).toEqual(["2026-01-05T14:00:00.000Z"]);
});

test("an account keeps its latest 20 agents", async () => {
  const { gate, db, clock } = await openTestDesk();
  for (let n = 1; n <= 25; n++) {
    clock.advanceMs(1);
    noteCall(gate, { ...AGENT, name: `local ${n}` });
  }
  await storeCalls(gate);
  const agents = (await listLastCalls(db, OPERATOR)).map(({ agent }) => agent);
  expect([agents.length, agents[0], agents.at(-1)]).toEqual([20, "local 25", "local 6"]);
});
