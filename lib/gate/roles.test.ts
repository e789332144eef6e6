import { expect, test } from "vitest";
import { mandateSchema } from "@/lib/core/rules";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { setMandate } from "./accounts/set-mandate";
import { answerHold } from "./decide/approve";
import { readDecision } from "./decide/read-decision";
import { takeSnapshot } from "./decide/take-snapshot";
import { acceptVenueFigures } from "./operate/accept";
import { enterSplit } from "./operate/enter-split";
import { resume } from "./operate/halt";
import { resolveAsNotPlaced } from "./operate/resolve";

const account = ACCOUNT;
const approve = (gate, actor, { id, hold }) => answerHold(gate, actor, id, { fingerprint: hold.fingerprint, approve: true });

async function openWithHold() {
  const desk = await openTestDesk({ mandate: { approvalNotional: 1000 } });
  return { ...desk, held: await desk.propose(buy(15)) };
}

test.each([
  ["approve", approve],
  ["resume", (gate, actor) => resume(gate, actor, { account })],
  ["set a mandate", (gate, actor) => setMandate(gate, actor, { account, mandate: mandateSchema.parse({ symbols: ["ACME"] }) })],
  ["resolve an order", (gate, actor, { id }) => resolveAsNotPlaced(gate, actor, id)],
  ["accept the venue's figures", (gate, actor) => acceptVenueFigures(gate, actor, account)],
  ["enter a split", (gate, actor) => enterSplit(gate, actor, { account, symbol: "ACME", ratio: "2" })],
])("an agent cannot %s, nor can any other role below operator", async (_, act) => {
  const { gate, held, events } = await openWithHold();
  const before = await events();
  for (const role of ["agent", "reviewer", "analyst", "feed"]) {
    await expect(act(gate, { ...AGENT, role }, held)).rejects.toMatchObject({ code: "forbidden" });
  }
  expect(await events()).toEqual(before);
});

test("another account's decision looks like one that does not exist", async () => {
  const { gate, held } = await openWithHold();
  const stranger = { ...AGENT, accounts: ["other"] };
  expect(await readDecision(gate, AGENT, held.id)).toMatchObject({ verdict: "held" });
  await expect(readDecision(gate, stranger, held.id)).rejects.toMatchObject({ code: "not_found" });
  await expect(approve(gate, { ...stranger, role: "operator" }, held)).rejects.toMatchObject({ code: "not_found" });
  await expect(takeSnapshot(gate, stranger, { account })).rejects.toMatchObject({ code: "forbidden" });
});

test("two operators approving one held order send it once", async () => {
  const { gate, held, paper, openAnother } = await openWithHold();
  const results = await Promise.allSettled([gate, (await openAnother()).gate].map((each) => approve(each, OPERATOR, held)));
  expect(results.map(({ value, reason }) => value?.verdict ?? reason.code).sort()).toEqual(["allowed", "not_held"]);
  expect(await paper.ledger(account)).toMatchObject({ orders: 1, positions: { ACME: "15" } });
});
