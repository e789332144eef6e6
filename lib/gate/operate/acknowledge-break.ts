import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { breaks } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { noteSchema } from "@/lib/core/messages/decisions";
import { accountIdSchema } from "@/lib/core/names";
import type { Gate } from "../gate";

export const acknowledgementSchema = z.strictObject({
  account: accountIdSchema,
  seq: z.int().positive(),
  note: noteSchema.optional(),
});

/** Takes a break off the work list. It changes no figure. */
export async function acknowledgeBreak(
  gate: Gate,
  actor: Actor,
  { account, seq, note }: z.output<typeof acknowledgementSchema>,
): Promise<void> {
  authorize(actor, "operate", account);
  await gate.transact(account, async (draft) => {
    const [found] = await gate.store.db.orm
      .select({ by: breaks.acknowledgedBy })
      .from(breaks)
      .where(and(eq(breaks.seq, seq), eq(breaks.account, account)));
    if (!found) throw refusal("not_found", `seq: ${account} has no break ${seq}.`);
    if (found.by !== null) throw refusal("already_exists", `${found.by} has already acknowledged this break.`);
    draft.emit("break.acknowledged", { breakSeq: seq, by: actor.name, note });
  });
}
