import { z } from "zod";
import { latestJump } from "@/db/log-clock";
import { type Actor, authorizeAllAccounts } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import type { Gate } from "@/lib/gate/gate";

export const confirmationSchema = z.strictObject({ jumpSeq: z.int().positive() });

/** An operator's word that the clock is right. It names the jump that they were shown, so that it cannot vouch for a later one. */
export async function confirmClock(gate: Gate, actor: Actor, { jumpSeq }: z.output<typeof confirmationSchema>): Promise<void> {
  authorizeAllAccounts(actor, "operate", "The clock serves every account, so confirming it needs access to all accounts.");
  const jump = await latestJump(gate.store.db);
  if (!jump || jump.seq < jumpSeq) throw refusal("not_found", `jumpSeq: event ${jumpSeq} is not a jump of the clock.`);
  if (jump.seq > jumpSeq) throw refusal("request_conflict", "The clock has jumped again since. Check it once more.");
  if (jump.confirmedBy !== null) throw refusal("already_exists", `${jump.confirmedBy} has already confirmed the clock.`);
  await gate.store.append([newEvent("clock.confirmed", gate.now(), { jumpSeq, by: actor.name })]);
}
