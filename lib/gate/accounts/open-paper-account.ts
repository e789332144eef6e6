import { type Actor, authorize } from "@/lib/core/actor";
import { text } from "@/lib/core/decimal";
import { parseInput, refusal } from "@/lib/core/errors";
import { type EvidenceLevel, newAccountIdSchema } from "@/lib/core/names";
import type { Mandate } from "@/lib/core/rules";
import type { AccountConfig } from "@/lib/core/state/account-config";
import { PAPER_ADAPTER, type PaperAccountTerms, type PaperExchange } from "@/lib/venues/paper";
import type { Gate } from "../gate";
import { openAccount } from "./open-account";

export interface PaperAccountRequest extends PaperAccountTerms {
  mandate: Mandate;
  currency?: string;
  evidence?: EvidenceLevel;
  /** The venue's name, as shown. */
  venue?: string;
}

/** Opens the venue's books first, so that the gate's first read finds them. */
export async function openPaperAccount(
  gate: Gate,
  paper: PaperExchange,
  actor: Actor,
  request: PaperAccountRequest,
): Promise<void> {
  const { id, mandate, feeBps = 0, currency = "USD", evidence = "paper", venue = PAPER_ADAPTER } = request;
  authorize(actor, "operate", parseInput(newAccountIdSchema, id, "account"));
  if (await gate.store.load(id)) throw refusal("already_exists", `account: ${id} already exists.`);
  await paper.openAccount(request);
  const config: AccountConfig = {
    id,
    adapter: PAPER_ADAPTER,
    venue,
    evidence,
    currency,
    feeBps: text(feeBps),
    judgeOnly: false,
    notJudged: [],
  };
  await openAccount(gate, actor, { config, mandate });
}
