import { z } from "zod";
import { isEnteredSplit } from "@/lib/core/account/activity";
import { splitLegs } from "@/lib/core/account/dropped-legs";
import { type Actor, authorize } from "@/lib/core/actor";
import { dec, positiveDecimal } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { accountIdSchema, symbolSchema } from "@/lib/core/names";
import type { Split } from "@/lib/core/venue-read";
import type { Gate } from "../gate";
import { observe } from "../reconcile/observe";

export const splitEntrySchema = z.strictObject({
  account: accountIdSchema,
  symbol: symbolSchema,
  /** New units per old unit. */
  ratio: positiveDecimal.refine((ratio) => ratio !== "1", "a ratio of 1 changes nothing"),
});
export type SplitEntry = z.output<typeof splitEntrySchema>;

/** Books a split that the venue made without reporting it. */
export async function enterSplit(gate: Gate, actor: Actor, { account, symbol, ratio }: SplitEntry): Promise<void> {
  authorize(actor, "operate", account);
  const { observation } = await observe(gate, account);
  await gate.transact(account, (draft) => {
    const { state } = draft;
    const position = state.ledger.positions[symbol];
    if (!position) throw refusal("invalid_input", `symbol: the account holds no ${symbol}.`);
    const split: Split = { kind: "split", id: `entered-${state.version}`, at: draft.now, symbol, ratio };
    if (isEnteredSplit(state, split)) throw refusal("already_exists", `This split of ${symbol} has already been entered.`);

    const theirs = observation.read.portfolio?.positions[symbol];
    const quantityAdopted = symbol in state.adoptedAt && theirs !== undefined && dec(theirs).eq(position.qty);
    draft.emit("split.booked", { split, by: actor.name, rescale: quantityAdopted ? "cost" : "all" });
    splitLegs(draft, split, observation.traits);
  });
  await observe(gate, account);
}
