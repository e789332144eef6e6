// @module-tag slow
import { expect, test } from "vitest";
import { halt, resume } from "@/lib/gate/operate/halt";
import { ACCOUNT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { GROUP, openMember, saveGroup } from "@/testing/support/group-desk";
import { listenFor } from "@/testing/support/notices";

async function setUp() {
  const desk = await openTestDesk();
  for (const id of ["second", "third"]) await openMember(desk, id);
  await saveGroup(desk, [ACCOUNT, "second"], { maxDailyLoss: 100 });
  return { desk, gate: desk.gate, round: await listenFor(desk, "halt", "resume", "latch") };
}

test("an account's halt and resume say who and why", async () => {
  const { gate, round } = await setUp();
  await halt(gate, OPERATOR, { account: ACCOUNT, level: "pause", note: "News at two" });
  expect(await round()).toMatchObject([
    {
      kind: "halt",
      account: ACCOUNT,
      title: "An account was paused",
      text: expect.stringMatching(/^By operator-1.*News at two$/),
    },
  ]);
  await resume(gate, OPERATOR, { account: ACCOUNT, note: "All quiet" });
  expect(await round()).toMatchObject([{ kind: "resume", account: ACCOUNT, text: "By operator-1. Note: All quiet" }]);
});

test("halting or resuming all makes one notice, of the accounts that changed", async () => {
  const { gate, round } = await setUp();
  await halt(gate, OPERATOR, { account: "third", level: "full" });
  await round();
  await halt(gate, OPERATOR, { level: "pause" });
  await halt(gate, OPERATOR, { level: "pause" });
  expect(await round()).toMatchObject([
    { account: null, title: "2 accounts were paused", text: expect.stringContaining("They are main, second.") },
  ]);
  await resume(gate, OPERATOR, { note: "Drill over" });
  expect(await round()).toMatchObject([{ title: "3 accounts were resumed", text: expect.stringContaining("Drill over") }]);
});

test("a group's halt, resume and latch make one notice each", async () => {
  const { desk, gate, round } = await setUp();
  await halt(gate, OPERATOR, { group: GROUP, level: "flatten" });
  expect(await round()).toMatchObject([{ kind: "halt", group: GROUP, title: "The group fund was halted, to be flattened" }]);
  await resume(gate, OPERATOR, { group: GROUP });
  expect(await round()).toMatchObject([{ kind: "resume", group: GROUP, text: "By operator-1." }]);
  await desk.propose(buy(10));
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "80", ask: "80" }]);
  expect(await round()).toMatchObject([
    { kind: "latch", group: GROUP, text: expect.stringContaining("200 against a limit of 100") },
  ]);
});
