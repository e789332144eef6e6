import type { CloseTry, ClosingFacts } from "../state/closing";
import type { LatchCode } from "../state/unexplained-cash";

/** The gate closing every position of an account, for a flatten or for `onLoss`. */
export interface ClosingEvents {
  /** `onLoss` closes for this latch, which is the account's own unless it names a group. */
  "loss_close.began": { code: LatchCode; group?: string };
  /** The account is flat, or was restored from a backup. A resume or a change of the limits ends it too, without this event. */
  "loss_close.finished": Record<never, never>;
  "closing.noted": { facts: ClosingFacts };
  /** In the commit of the verdict on the decision `close`. */
  "closing.tried": { symbol: string; close: string } & Pick<CloseTry, "status" | "reason" | "futile">;
}
