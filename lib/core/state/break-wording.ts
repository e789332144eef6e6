import { type IsoTime, msOf } from "../time";
import { formatDecimal, formatDuration } from "../wording";
import type { BreakKind } from "./account-state";

interface Break {
  kind: BreakKind;
  at: IsoTime;
  ours: string | null;
  theirs: string | null;
  acknowledgedAt: IsoTime | null;
}

export const BREAK_KIND_NAMES: Record<BreakKind, string> = {
  ghost_entry: "Ghost entry",
  position_mismatch: "Position mismatch",
  late_order: "Late order",
  unprotected: "Unprotected",
  cash_unexplained: "Unexplained cash",
  overfill: "Overfill",
  close_unfinished: "Unfinished close",
  stop_passed: "Stop passed",
  liquidation: "Liquidation",
};

export function explainBreak({ kind, at, ours, theirs, acknowledgedAt }: Break): string {
  const [our, their] = [formatDecimal(ours ?? "0"), formatDecimal(theirs ?? "0")];
  switch (kind) {
    case "ghost_entry": {
      const age = ours ? `${formatDuration(msOf(at) - msOf(ours))} old` : "of unknown age";
      return `A holding entry, ${age}, had no position behind it. It was pruned when a reconciled read showed ${their} held, and started no cooldown.`;
    }
    case "position_mismatch":
      return `We had ${our} and the venue had ${their}, with no fill to explain it. ${acknowledgedAt === at ? "The venue's figure was accepted" : "Our ledger now has the venue's figure"}, and any change in equity counts as a gain or a loss.`;
    case "late_order":
      return `An order that was recorded as not placed was later found at the venue as ${their.replaceAll("_", " ")}.`;
    case "unprotected":
      return `The position should have a stop, but stops covered ${their} of ${our}.`;
    case "cash_unexplained":
      return `Cash fell from ${our} to ${their}, and no fill, charge or transfer explained it. It counts as a loss until the venue explains it, or it is marked as a transfer on the account's page.`;
    case "close_unfinished":
      return `The exchange cut a close short, and the gate could not close the remaining ${our}. It keeps any stop that it had.`;
    case "stop_passed":
      return `The price had passed the stop at ${our} before it could be placed, so the stop was put at ${their}. If the price has recovered, the position is still open.`;
    case "overfill":
      return `The venue filled ${their} of an order for ${our}. All of it is booked.`;
    case "liquidation":
      return `The venue forced a trade that took the position from ${our} to ${their}. Entries were paused for a person to look.`;
  }
}
