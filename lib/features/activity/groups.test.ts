import { expect, test } from "vitest";
import type { Actor } from "@/lib/core/actor";
import { groupChangeSchema, setGroup } from "@/lib/gate/groups/set-group";
import { halt, resume } from "@/lib/gate/operate/halt";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { ACCOUNT, buy, OPERATOR, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { GROUP, openMember, proposeFor, saveGroup } from "@/testing/support/group-desk";
import { listActivity } from "./list-activity";

const OTHER = "hidden-member";
const LIMITED: Actor = { name: "lee@example.com", role: "operator", accounts: [ACCOUNT] };

const oldestFirst = async (desk: TestDesk, filter: object, actor = OPERATOR) =>
  (await listActivity(desk.db, actor, filter)).items.reverse();

/** The other member loses 770, which latches the group. Then it is halted and resumed. */
async function openLatchedGroup(): Promise<TestDesk> {
  const desk = await openTestDesk();
  await openMember(desk, OTHER);
  const change = { group: GROUP, accounts: [ACCOUNT, OTHER], limits: { maxDailyLoss: 613 }, note: `with ${OTHER}` };
  await setGroup(desk.gate, OPERATOR, groupChangeSchema.parse(change));
  await proposeFor(desk, OTHER, "entry", buy(77, "BOLT"));
  await desk.paper.setQuote({ symbol: "BOLT", bid: "90", ask: "90" });
  await syncAll(desk.gate);
  await halt(desk.gate, OPERATOR, { group: GROUP, level: "pause", note: `${OTHER} is losing` });
  await resume(desk.gate, OPERATOR, { group: GROUP, note: `${OTHER} is mended` });
  return desk;
}

test("a group's own events are listed once, in its timeline, in all and in a member's", async () => {
  const desk = await openLatchedGroup();
  for (const scope of [{ group: GROUP }, {}, { account: ACCOUNT }]) {
    expect(await oldestFirst(desk, { ...scope, kind: "group,latch,halt,resume" })).toMatchObject([
      { group: GROUP, account: null, summary: `The group fund was made. Joined: ${OTHER}, main. Set: maxDailyLoss, timezone.` },
      { summary: expect.stringContaining("a loss of 770.00 USD against 613.00 USD") },
      { type: "halted", author: OPERATOR.name, note: `${OTHER} is losing` },
      { type: "resumed", author: OPERATOR.name, note: `${OTHER} is mended` },
    ]);
  }
});

test("a viewer without every member learns who halted the group, and no name, figure or note, even after the other has left", async () => {
  const desk = await openLatchedGroup();
  for (const members of [null, [ACCOUNT]]) {
    if (members)
      await setGroup(desk.gate, OPERATOR, groupChangeSchema.parse({ group: GROUP, accounts: members, limits: {}, note: OTHER }));
    for (const scope of [{ group: GROUP }, {}, { account: ACCOUNT }]) {
      const items = await oldestFirst(desk, scope, LIMITED);
      expect(JSON.stringify(items)).not.toMatch(/hidden|BOLT|770|613|maxDailyLoss/);
      expect(items.filter(({ group }) => group !== null).slice(0, 4)).toMatchObject([
        { summary: "The group fund was made. Joined: main." },
        { summary: "The group fund reached its daily loss limit. New entries are rejected." },
        { type: "halted", author: OPERATOR.name },
        { type: "resumed", author: OPERATOR.name },
      ]);
    }
  }
  await expect(oldestFirst(desk, { group: GROUP }, { ...LIMITED, accounts: [OTHER] })).rejects.toMatchObject({
    code: "not_found",
  });
});

test("a member counts for the time that it was one, and sees only that much of the group", async () => {
  const desk = await openTestDesk();
  await openMember(desk, OTHER);
  for (const [step, members] of [[OTHER], [OTHER, ACCOUNT], [OTHER], [OTHER, ACCOUNT]].entries()) {
    await saveGroup(desk, members);
    await desk.propose(buy(step + 1));
    await halt(desk.gate, OPERATOR, { group: GROUP, level: "pause", note: `step ${step + 1}` });
    await resume(desk.gate, OPERATOR, { group: GROUP });
  }
  expect((await oldestFirst(desk, { group: GROUP, kind: "fill" })).map(({ qty }) => qty)).toEqual(["2", "4"]);
  expect((await oldestFirst(desk, { group: GROUP, kind: "decision" })).map(({ qty }) => qty)).toEqual(["2", "4"]);
  expect(await oldestFirst(desk, { group: GROUP, kind: "halt" })).toHaveLength(4);
  expect((await oldestFirst(desk, { account: ACCOUNT, kind: "halt,group" })).map(({ note, summary }) => note ?? summary)).toEqual(
    [
      "The group fund was changed, to version 2. Joined: main.",
      "step 2",
      "The group fund was changed, to version 3. Left: main.",
      "The group fund was changed, to version 4. Joined: main.",
      "step 4",
    ],
  );
});
