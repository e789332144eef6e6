import type { Actor } from "@/lib/core/actor";
import { type DecimalLike, text } from "@/lib/core/decimal";
import type { EvidenceLevel } from "@/lib/core/names";
import type { Mandate } from "@/lib/core/rules";
import type { AccountConfig } from "@/lib/core/state/account-config";
import { FEED_ADAPTER } from "@/lib/venues/feed";
import type { Gate } from "../gate";
import { openAccount } from "./open-account";

export interface FeedAccountRequest {
  id: string;
  mandate: Mandate;
  /** With `shadow`, everything is judged and nothing is sent. */
  evidence?: EvidenceLevel;
  /** The venue's name, as shown. */
  venue?: string;
  currency?: string;
  feeBps?: DecimalLike;
}

/** Its cash and positions come with the first push. Until then the gate abstains. */
export function openFeedAccount(gate: Gate, actor: Actor, request: FeedAccountRequest): Promise<void> {
  const { id, mandate, evidence = "paper", venue = FEED_ADAPTER, currency = "USD", feeBps = 0 } = request;
  const config: AccountConfig = {
    id,
    adapter: FEED_ADAPTER,
    venue,
    evidence,
    currency,
    feeBps: text(feeBps),
    judgeOnly: evidence === "shadow",
    notJudged: [],
  };
  return openAccount(gate, actor, { config, mandate });
}
