import { z } from "zod";
import { type Actor, authorize } from "@/lib/core/actor";
import { dec, positiveDecimal } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { accountIdSchema, symbolSchema } from "@/lib/core/names";
import { hasTrait } from "@/lib/venues";
import type { Desk } from "../desk";
import { observe } from "../reconcile/observe";
import { refuseSharedSymbols } from "./feed-quotes";

export const paperQuoteSchema = z.strictObject({
  account: accountIdSchema,
  symbol: symbolSchema,
  bid: positiveDecimal,
  ask: positiveDecimal,
});

/** Prices a symbol by hand, for every paper account. Unlike a feed's quote, it never goes stale. */
export async function setPaperQuote(
  desk: Desk,
  actor: Actor,
  { account, ...quote }: z.output<typeof paperQuoteSchema>,
): Promise<void> {
  authorize(actor, "feed", account);
  if (dec(quote.bid).gt(quote.ask)) throw refusal("invalid_input", `bid: ${quote.bid} is above the ask of ${quote.ask}.`);
  const { config } = await desk.gate.load(account);
  if (!hasTrait(config, "usesPaperExchange"))
    throw refusal("invalid_input", `account: ${account} does not trade at the paper venue.`);
  if (actor.accounts) await refuseSharedSymbols(desk, actor, { quotes: [quote] });
  // Logged first, so that no price moves without a name on it.
  await desk.gate.transact(account, (draft) => draft.emit("quote.set", { ...quote, by: actor.name }));
  await desk.paper.setQuote({ ...quote, ages: false });
  await observe(desk.gate, account);
}
