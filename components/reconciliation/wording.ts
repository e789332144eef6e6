import { formatDecimal, formatDuration } from "@/components/ui/format";
import type { BreakKind } from "@/lib/core/state/account-state";
import { msOf } from "@/lib/core/time";
import type { BreakRow } from "@/lib/features/accounts/reconciliation";

export const BREAK_KIND_NAMES: Record<BreakKind, string> = {
  ghost_entry: "Ghost entry",
  position_mismatch: "Position mismatch",
  late_order: "Late order",
  unprotected: "Unprotected",
};

export function explainBreak({ kind, at, ours, theirs, acknowledgedAt }: BreakRow): string {
  const [our, their] = [formatDecimal(ours ?? "0"), formatDecimal(theirs ?? "0")];
  switch (kind) {
    case "ghost_entry": {
      const age = ours ? `${formatDuration(msOf(at) - msOf(ours))} old` : "of unknown age";
      return `A holding entry, ${age}, had no position behind it. It was pruned when a reconciled read showed ${their} held, and started no cooldown.`;
    }
    case "position_mismatch":
      return `We had ${our} and the venue had ${their}, with no fill to explain it. ${acknowledgedAt === at ? "The venue's figure was accepted" : "Our ledger now has the venue's figure"}.`;
    case "late_order":
      return `An order that was recorded as not placed was later found at the venue as ${their.replaceAll("_", " ")}.`;
    case "unprotected":
      return `The mandate requires a stop, but stops covered ${their} of a position of ${our}.`;
  }
}
