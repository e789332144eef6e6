import type { DecimalText } from "../decimal";
import type { EvidenceLevel } from "../names";
import type { ReasonCode } from "../reasons";

/** What is fixed when an account is opened. It never holds a broker's key. */
export interface AccountConfig {
  id: string;
  /** Which adapter talks to the venue: `paper`, or `history` for a replayed file. */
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
}
