import { CircleHelp, Hand, type LucideIcon, MoonStar, OctagonPause, Scale, TrendingDown, Unplug } from "lucide-react";
import { decisionsHref } from "@/components/decisions/filter-params";
import { formatDuration } from "@/components/ui/format";
import type { Tone } from "@/components/ui/tone";
import type { FeedProblem } from "@/lib/core/state/account-state";
import { SECOND_MS } from "@/lib/core/time";
import { counted } from "@/lib/core/wording";
import type { AttentionItem } from "@/lib/features/overview/attention";

interface AttentionWording {
  icon: LucideIcon;
  tone: Tone;
  title: string;
  detail: string;
  href: string;
  when?: [word: string, time: string];
}

const SYMBOLS_NAMED = 4;

const FEED_TITLES: Record<FeedProblem["code"], string> = {
  venue_unavailable: "The venue is not answering",
  portfolio_unavailable: "The portfolio cannot be read",
  portfolio_stale: "The portfolio view is stale",
  quote_missing: "No quote",
  quote_stale: "Stale quotes",
};

function named(symbols: string[]): string {
  const others = symbols.length - SYMBOLS_NAMED;
  return symbols.slice(0, SYMBOLS_NAMED).join(", ") + (others > 0 ? ` and ${others} more` : "");
}

export function wordingOf(item: AttentionItem): AttentionWording {
  const account = encodeURIComponent(item.account);
  const accountHref = `/accounts/${account}`;
  const reconcileHref = `/reconciliation?account=${account}`;
  switch (item.kind) {
    case "unknown_order":
      return {
        icon: CircleHelp,
        tone: "doubt",
        title: `An order for ${item.symbol} is in doubt`,
        detail: "The venue has not confirmed whether it accepted the order.",
        href: reconcileHref,
      };
    case "holds":
      return {
        icon: Hand,
        tone: "warn",
        title: `${counted(item.count, "order")} awaiting approval`,
        detail: "Nothing is sent until a person approves.",
        href: "/approvals",
        when: ["expires", item.firstExpiresAt],
      };
    case "difference":
      return {
        icon: Scale,
        tone: "bad",
        title: `Unexplained difference in ${named(item.symbols) || "cash"}`,
        detail: "The venue's figures do not match our ledger.",
        href: reconcileHref,
        when: ["since", item.since],
      };
    case "breaks":
      return {
        icon: Scale,
        tone: "warn",
        title: counted(item.count, "open break"),
        detail: "Recorded, and not yet acknowledged.",
        href: reconcileHref,
        when: ["since", item.since],
      };
    case "drawdown":
      return {
        icon: TrendingDown,
        tone: "bad",
        title: "Drawdown limit passed",
        detail: "No entries until a person resumes the account.",
        href: accountHref,
      };
    case "daily_loss":
      return {
        icon: TrendingDown,
        tone: "bad",
        title: "Daily loss limit passed",
        detail: "No entries for the rest of the trading day.",
        href: accountHref,
        when: ["until", item.until],
      };
    case "feed":
      return {
        icon: Unplug,
        tone: "doubt",
        title: FEED_TITLES[item.code] + (item.symbols.length > 0 ? ` for ${named(item.symbols)}` : ""),
        detail: "The gate abstains from entries that depend on this data.",
        href: accountHref,
        when: ["since", item.since],
      };
    case "halt":
      return {
        icon: OctagonPause,
        tone: item.level === "full" ? "bad" : "warn",
        title: item.level === "full" ? "Halted" : "Paused",
        detail: `By ${item.by}.`,
        href: accountHref,
        when: ["since", item.since],
      };
    case "silence":
      return {
        icon: MoonStar,
        tone: "warn",
        title: "The agent has gone silent",
        detail: `It usually decides within ${formatDuration(Math.max(item.usualGapSeconds, 1) * SECOND_MS)}, and the market is open.`,
        href: decisionsHref({ account: item.account }),
        when: ["since", item.since],
      };
  }
}
