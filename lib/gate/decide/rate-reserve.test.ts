// @module-tag slow
import { expect, test } from "vitest";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { ACCOUNT, AGENT, OPERATOR } from "@/testing/support/desk";
import { answerHold } from "./approve";
import { propose } from "./propose";
import { readDecision } from "./read-decision";
import { takeSnapshot } from "./take-snapshot";

const ENTRY = { type: "order", symbol: "ACME", side: "buy", qty: "1", stopLoss: "95" };

/** Leaves room for one more read, and then only the reserve. */
const nearlySpend = ({ fake }) => fake.controls.rateLimit(73);

test("an entry that only the reserve for exits could send abstains, and is not stored as sent", async () => {
  const desk = await openAlpacaDesk();
  const snapshot = await takeSnapshot(desk.gate, AGENT, { account: ACCOUNT });
  nearlySpend(desk);
  const decision = await propose(desk.gate, AGENT, { account: ACCOUNT, requestId: "a", snapshotId: snapshot.id, action: ENTRY });
  expect(decision).toMatchObject({ verdict: "abstained", codes: ["rate_reserved"], order: null });
  expect(decision.summary).toContain("rate limit was kept for exits, so the gate abstained.");
  expect(desk.fake.orders()).toEqual([]);
});

test("an entry whose read was held back names the rate limit, and not the quote", async () => {
  const desk = await openAlpacaDesk();
  nearlySpend(desk);
  const decision = await desk.propose("a", ENTRY);
  expect(decision.codes).toContain("quote_missing");
  expect(decision.summary).toContain("What was left of the venue's rate limit was kept for exits, so the gate abstained.");
});

test("a hold keeps waiting through the reserve, and can be approved a minute later", async () => {
  const desk = await openAlpacaDesk({ approvalNotional: 10 });
  const { id, hold } = await desk.propose("a", ENTRY);
  const approval = { approve: true, fingerprint: hold.fingerprint };
  nearlySpend(desk);
  await expect(answerHold(desk.gate, OPERATOR, id, approval)).rejects.toThrow("kept for exits");
  expect(await readDecision(desk.gate, AGENT, id)).toMatchObject({ hold: { status: "waiting" }, order: null });

  desk.fake.controls.rateLimit(200);
  await desk.pass(61);
  await answerHold(desk.gate, OPERATOR, id, approval);
  expect(desk.fake.positions()).toEqual({ ACME: "1" });
});
