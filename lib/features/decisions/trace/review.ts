import { z } from "zod";
import { eventsOfDecision } from "@/db/log";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { noteSchema } from "@/lib/core/messages/decisions";
import { labelSchema } from "@/lib/core/names";
import { findDecision } from "@/lib/gate/decide/read-decision";
import type { Gate } from "@/lib/gate/gate";

/** A decision's events are always read together, so they must stay few. */
const MAX_NOTES_AND_MARKS = 200;

export const reviewSchema = z
  .strictObject({ id: labelSchema, note: noteSchema.trim().optional(), reviewed: z.boolean().optional() })
  .refine(({ note, reviewed }) => note || reviewed !== undefined, { path: ["note"], error: "it is empty" });
type Review = z.output<typeof reviewSchema>;

/** Adds a note, sets or removes the reviewed mark, or both at once. A mark that is already set is not recorded again. */
export async function review(gate: Gate, actor: Actor, { id: decisionId, note, reviewed }: Review): Promise<void> {
  authorize(actor, "review");
  const { account } = await findDecision(gate, actor, decisionId);
  await gate.transact(account, async (draft) => {
    const events = await eventsOfDecision(gate.store.db, decisionId);
    const marks = events.filter((event) => event.type === "decision.reviewed");
    const notes = events.filter((event) => event.type === "decision.noted");
    if (note) draft.emit("decision.noted", { decisionId, by: actor.name, note });
    if (reviewed !== undefined && reviewed !== (marks.at(-1)?.body.reviewed ?? false)) {
      draft.emit("decision.reviewed", { decisionId, by: actor.name, reviewed });
    }
    if (marks.length + notes.length + draft.events.length > MAX_NOTES_AND_MARKS) {
      throw refusal("invalid_input", `A decision holds at most ${MAX_NOTES_AND_MARKS} notes and marks. Nothing was added.`);
    }
  });
}
