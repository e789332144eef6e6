import type { DecimalText } from "../decimal";
import type { EvidenceLevel } from "../names";
import type { ReasonCode } from "../rules";

export interface BrokerConfig {
  /** The broker's own id or number for the account. Keys that belong to another are not used. */
  accountId: string;
  live: boolean;
  /** The absolute path of the file that holds the keys. Without one they come from the environment. */
  envFile?: string;
}

/** What is fixed when an account is opened. It never holds a broker's key. */
export interface AccountConfig {
  id: string;
  /** Which adapter talks to the venue: `paper`, `alpaca`, `feed`, or `history` for a replayed file. */
  adapter: string;
  /** The venue's name, as shown and as memory is bound to it. */
  venue: string;
  evidence: EvidenceLevel;
  currency: string;
  /** What policy expects an order to cost. */
  feeBps: DecimalText;
  /** Proposals are judged and recorded, but nothing is sent or queued for approval. */
  judgeOnly: boolean;
  /** Rules whose inputs this account cannot show. They are reported as not judged. */
  notJudged: ReasonCode[];
  broker?: BrokerConfig;
}
