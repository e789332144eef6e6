import type { Draft } from "@/lib/core/account/draft";
import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { newAccountIdSchema, symbolSchema } from "@/lib/core/names";
import { MAX_MANDATE_SYMBOLS, mandateSchema } from "@/lib/core/rules";

export interface HistoryAccountTerms {
  venue: string;
  currency: string;
  symbols: Iterable<string>;
}

/** Opens an account that only holds a history: it has no venue, and its mandate limits nothing but the symbols. */
export function openHistoryAccount(draft: Draft, actor: Actor, { venue, currency, symbols }: HistoryAccountTerms): void {
  const id = parseInput(newAccountIdSchema, draft.account, "account");
  authorize(actor, "operate", id);
  const usable = [...symbols].filter((symbol) => symbolSchema.safeParse(symbol).success).sort();
  draft.emit("account.opened", {
    config: { id, adapter: "history", venue, evidence: "replay", currency, feeBps: "0", judgeOnly: true, notJudged: [] },
    by: actor.name,
  });
  draft.emitMandate(mandateSchema.parse({ symbols: usable.slice(0, MAX_MANDATE_SYMBOLS), allowShort: true }), actor.name);
}
