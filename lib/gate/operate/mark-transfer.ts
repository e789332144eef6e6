import { z } from "zod";
import { markAsTransfers } from "@/lib/core/account/cash";
import { type Actor, authorize } from "@/lib/core/actor";
import { type DecimalText, dec, decimalSchema, text } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { noteSchema } from "@/lib/core/messages/decisions";
import { accountIdSchema } from "@/lib/core/names";
import { fallsAmong, totalOf } from "@/lib/core/state/unexplained-cash";
import type { Gate } from "../gate";
import { observe } from "../reconcile/observe";

export const markTransferSchema = z.strictObject({
  account: accountIdSchema,
  changeId: z.int().positive().optional().describe("One fall. Without it, all of the account's unexplained falls."),
  amount: decimalSchema.optional().describe("What they come to. If that has changed, nothing is marked."),
  note: noteSchema.optional(),
});

/** An operator's word that unexplained falls of cash were withdrawals. It opens a latch that only they had set. */
export async function markTransfer(
  gate: Gate,
  actor: Actor,
  { account, changeId, amount, note }: z.output<typeof markTransferSchema>,
): Promise<{ marked: DecimalText }> {
  authorize(actor, "operate", account);
  await observe(gate, account);
  const marked = await gate.transact(account, (draft) => {
    const falls = fallsAmong(draft.state.unexplained).filter(({ id }) => changeId === undefined || id === changeId);
    if (changeId !== undefined && falls.length === 0) {
      throw refusal("not_found", "changeId: that fall is not open. It may have been explained or marked already.");
    }
    const total = totalOf(falls).abs();
    if (amount !== undefined && !total.eq(dec(amount).abs())) {
      throw refusal("request_conflict", `amount: ${text(total)} is unexplained now, so nothing was marked. Look at it again.`);
    }
    return markAsTransfers(draft, falls, actor.name, note);
  });
  // Only a reconciled reading opens a latch.
  await gate.followUp(observe(gate, account));
  return { marked };
}
