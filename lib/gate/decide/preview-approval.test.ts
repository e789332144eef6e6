import { expect, test } from "vitest";
import { countHolds, listHolds, readHold } from "@/lib/features/decisions/holds";
import { buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { answerHold } from "./approve";
import { previewApproval } from "./preview-approval";

async function heldOrder() {
  const desk = await openTestDesk({ mandate: { approvalNotional: "500" } });
  const { id, hold } = await desk.propose(buy(10));
  const approve = () => answerHold(desk.gate, OPERATOR, id, { approve: true, fingerprint: hold?.fingerprint ?? "" });
  return { desk, id, approve, preview: () => previewApproval(desk.gate, OPERATOR, id) };
}

test("a preview gives the position before and after, and stores no verdict", async () => {
  const { desk, preview } = await heldOrder();
  expect(await preview()).toMatchObject({ outlook: "passes", current: { position: "0", price: "100" }, positionAfter: "10" });
  expect(await desk.events("decision.judged")).toHaveLength(1);
});

test("a preview foretells an approval that fails after the price has moved", async () => {
  const { desk, preview, approve } = await heldOrder();
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "2000", ask: "2000" }]);
  expect(await preview()).toMatchObject({ outlook: "fails", proposed: { price: "100" }, current: { price: "2000" } });
  expect((await approve()).verdict).toBe("rejected");
});

test("a second answer is told who gave the first, and the queue keeps the outcome", async () => {
  const { desk, id, approve } = await heldOrder();
  await approve();
  await expect(approve()).rejects.toThrow("operator-1 approved it at 2026-01-05T15:00:00.000Z");
  expect((await listHolds(desk.db, OPERATOR, { keep: [id] })).kept).toMatchObject([{ qty: "10", status: "approved" }]);
});

test("a hold is hidden from someone limited to other accounts", async () => {
  const { desk, id } = await heldOrder();
  const outsider = { ...OPERATOR, accounts: ["other"] };
  expect([await countHolds(desk.db, OPERATOR, {}), await countHolds(desk.db, outsider, {})]).toEqual([1, 0]);
  expect(await listHolds(desk.db, outsider, { keep: [id] })).toMatchObject({ holds: [], kept: [], accounts: [], total: 0 });
  expect(await readHold(desk.db, outsider, { id })).toBeNull();
  await expect(previewApproval(desk.gate, outsider, id)).rejects.toMatchObject({ code: "not_found" });
});
