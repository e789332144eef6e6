import { expect, test } from "vitest";
import { recomputeDecision } from "@/db/recompute";
import { type Actor, COMMAND_LINE } from "@/lib/core/actor";
import { newEvent } from "@/lib/core/events/events";
import { buy, OPERATOR, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { answerHold } from "./approve";
import { personBehind } from "./person";
import { previewApproval } from "./preview-approval";
import { findDecision, readDecision } from "./read-decision";

const user = (email: string): Actor => ({ ...OPERATOR, name: email, person: email });
const [ANN, BOB] = [user("ann@example.com"), user("bob@example.com")];
const openDesk = () => openTestDesk({ mandate: { approvalNotional: 500, secondApprovalNotional: 2000 } });
const approve = ({ gate }: TestDesk, actor, { id, hold }) =>
  answerHold(gate, actor, id, { fingerprint: hold.fingerprint, approve: true });

/** As format 1 stored it. */
async function addKey({ store, gate }: TestDesk, keyId: string, name: string, by: string): Promise<Actor> {
  await store.append([newEvent("key.added", gate.now(), { keyId, name, role: "operator", accounts: null, by })]);
  return { ...OPERATOR, name, keyId };
}

test("a key counts as whoever made it, through other keys, even after their names have passed on", async () => {
  const desk = await openDesk();
  const parent = await addKey(desk, "key_1", "parent", "Ann@Example.com");
  const child = await addKey(desk, "key_2", "child", "parent");
  const successor = await addKey(desk, "key_3", "parent", BOB.name);
  const ofCommandLine = await addKey(desk, "key_4", "script", COMMAND_LINE.name);
  const itsChild = await addKey(desk, "key_5", "script", "script");
  const unrecorded = { ...OPERATOR, keyId: "key_6" };

  const people = [parent, child, successor, ofCommandLine, itsChild, unrecorded].map((key) => personBehind(desk.db, key));
  expect(await Promise.all(people)).toEqual([ANN.name, ANN.name, BOB.name, null, null, null]);
});

test("a person's own key is no second person, and a key with no maker is neither", async () => {
  const desk = await openDesk();
  const held = await desk.propose(buy(20));
  expect(held.message).toContain("It needs two different people to approve it.");
  await expect(approve(desk, await addKey(desk, "key_1", "script", COMMAND_LINE.name), held)).rejects.toThrow(
    "needs two different people, and the key script, which no user made, counts as neither",
  );
  expect((await approve(desk, ANN, held)).message).toContain("One person has approved it, and it waits for a second.");
  await expect(approve(desk, await addKey(desk, "key_2", "anns", ANN.name), held)).rejects.toMatchObject({
    code: "already_approved",
    message: expect.stringContaining("This key counts as ann@example.com"),
  });

  expect((await approve(desk, await addKey(desk, "key_3", "bobs", BOB.name), held)).verdict).toBe("allowed");
  expect((await desk.events("hold.ended")).map(({ body }) => body)).toMatchObject([{ by: "bobs", person: BOB.name }]);
  const recomputed = await recomputeDecision(desk.db, await findDecision(desk.gate, ANN, held.id));
  expect(recomputed.map(({ occasion, agrees }) => `${occasion} ${agrees}`)).toEqual(["proposal true", "approval true"]);
});

test("two people who approve at once, through two gates, both count and send one order", async () => {
  const desk = await openDesk();
  const [other, held] = [await desk.openAnother(), await desk.propose(buy(20))];
  await Promise.all([approve(desk, ANN, held), approve(other, BOB, held)]);

  const approvals = [...(await desk.events("hold.approved")), ...(await desk.events("hold.ended"))];
  expect(approvals.map(({ body }) => body.person).sort()).toEqual([ANN.name, BOB.name]);
  expect(await desk.events("order.placed")).toHaveLength(1);
});

test("one person who approves through two gates at once counts once", async () => {
  const desk = await openDesk();
  const [other, held] = [await desk.openAnother(), await desk.propose(buy(20))];
  const results = await Promise.allSettled([approve(desk, ANN, held), approve(other, ANN, held)]);
  expect(results.map((each) => (each.status === "rejected" ? each.reason.code : each.value.verdict)).sort()).toEqual([
    "already_approved",
    "held",
  ]);
});

test("of two halves that one person approves at once, only one is sent", async () => {
  const desk = await openDesk();
  const [other, first, second] = [await desk.openAnother(), await desk.propose(buy(10)), await desk.propose(buy(11))];
  const answers = await Promise.all([approve(desk, ANN, first), approve(other, ANN, second)]);
  expect(answers.map(({ verdict }) => verdict).sort()).toEqual(["allowed", "held"]);
});

test("the preview counts what was sent since the order was held", async () => {
  const desk = await openDesk();
  const [first, second] = [await desk.propose(buy(10)), await desk.propose(buy(11))];
  const needed = async () => (await previewApproval(desk.gate, ANN, second.id)).approvalsNeeded;
  expect(await needed()).toBe(1);
  await approve(desk, ANN, first);
  expect(await needed()).toBe(2);
});

test("a first approval is taken while the venue is down, and the second waits for it", async () => {
  const desk = await openDesk();
  const held = await desk.propose(buy(20));
  const mend = desk.intercept(() => ({ read: () => Promise.reject(new Error("It is down.")) }));
  await approve(desk, ANN, held);
  await expect(approve(desk, BOB, held)).rejects.toMatchObject({ code: "state_unavailable" });
  expect((await readDecision(desk.gate, ANN, held.id)).hold).toMatchObject({ status: "waiting", approvals: 1 });
  mend();
  expect((await approve(desk, BOB, held)).verdict).toBe("allowed");
});
