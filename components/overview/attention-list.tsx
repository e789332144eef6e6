"use client";

import clsx from "clsx";
import {
  ChevronRight,
  CircleCheck,
  CircleHelp,
  Hand,
  type LucideIcon,
  MoonStar,
  OctagonPause,
  Scale,
  TrendingDown,
  Unplug,
} from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useLive } from "@/components/data/use-live";
import { decisionsHref } from "@/components/decisions/filter-params";
import { HALT_TITLES, toneOfStop } from "@/components/halts/wording";
import { EvidenceBadge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { formatDuration } from "@/components/ui/format";
import { ErrorNotice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { TONE_CLASSES, type Tone } from "@/components/ui/tone";
import type { FeedProblem } from "@/lib/core/state/account-state";
import { SECOND_MS } from "@/lib/core/time";
import { counted } from "@/lib/core/wording";
import type { Attention, AttentionItem } from "@/lib/features/overview/attention";
import { ClockRow } from "./clock-row";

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

function wordingOf(item: AttentionItem): AttentionWording {
  const account = encodeURIComponent(item.account);
  const accountHref = `/accounts/${account}`;
  const reconcileHref = `/reconciliation?account=${account}`;
  const inGroup = "group" in item && item.group ? ` in the group ${item.group}` : "";
  switch (item.kind) {
    case "margin_call":
      return {
        icon: TrendingDown,
        tone: "bad",
        title: "Margin call",
        detail: "The maintenance margin has passed half of equity.",
        href: accountHref,
        when: ["since", item.since],
      };
    case "unsupported":
      return { icon: Unplug, tone: "warn", title: "Entries are withheld", detail: item.why, href: accountHref };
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
        href: `/approvals?account=${account}`,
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
    case "closing":
      return {
        icon: OctagonPause,
        tone: "bad",
        title: `${counted(item.count, "position")} left to close`,
        detail: item.why,
        href: accountHref,
      };
    case "drawdown":
      return {
        icon: TrendingDown,
        tone: "bad",
        title: `Drawdown limit passed${inGroup}`,
        detail: `No entries until a person resumes the ${item.group ? "group" : "account"}.`,
        href: accountHref,
      };
    case "daily_loss":
      return {
        icon: TrendingDown,
        tone: "bad",
        title: `Daily loss limit passed${inGroup}`,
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
        tone: toneOfStop(item.level),
        title: HALT_TITLES[item.level] + inGroup,
        detail: `By ${item.by}.`,
        href: accountHref,
        when: ["since", item.since],
      };
    case "unread_member":
      return {
        icon: Unplug,
        tone: "doubt",
        title: `A member of ${item.group} is unread`,
        detail: "The other members' entries abstain.",
        href: `/fund/${item.group}`,
        when: item.since ? ["since", item.since] : undefined,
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

const POLL_MS = 3000;

const keyOf = (item: AttentionItem): string =>
  [
    item.account,
    item.kind,
    "code" in item && item.code,
    "decisionId" in item && item.decisionId,
    "group" in item && item.group,
  ].join(" ");

function AttentionRow({ item }: { item: AttentionItem }): ReactNode {
  const { icon: Icon, tone, title, detail, href, when } = wordingOf(item);
  return (
    <li className="border-b last:border-b-0">
      <Link href={href} prefetch={false} className="flex items-center gap-3 px-3 py-2 -outline-offset-2 hover:bg-hover">
        <span className={clsx("grid size-6 shrink-0 place-items-center rounded-md", TONE_CLASSES[tone])}>
          <Icon className="size-3.5" />
        </span>
        <span className="flex min-w-0 flex-1 flex-wrap items-center justify-between gap-x-4 gap-y-1">
          <span className="wrap-anywhere min-w-0">
            <span className="mr-1 font-medium">{title}</span> <span className="text-muted max-lg:block">{detail}</span>
          </span>
          <span className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-1">
            {when && (
              <span className="text-muted text-xs max-sm:w-full">
                {when[0]} <Time value={when[1]} />
              </span>
            )}
            <span className="wrap-anywhere lg:min-w-20">{item.account}</span>
            <EvidenceBadge level={item.evidence} />
          </span>
        </span>
        <ChevronRight className="size-3.5 shrink-0 text-muted" />
      </Link>
    </li>
  );
}

export function AttentionList({ initial }: { initial: Attention }): ReactNode {
  const { data = initial, error } = useLive("readAttention", {}, { everyMs: POLL_MS, initialData: initial });
  return (
    <Section title="Needs a person" aside={data.more && `The ${data.items.length} most urgent, shared among accounts`}>
      <ErrorNotice error={error} lead="This list may be out of date:" className="m-3" />
      {data.clock && <ClockRow key={data.clock.jumpSeq} warning={data.clock} />}
      {data.items.length > 0 && (
        <ul className="max-h-96 overflow-y-auto">
          {data.items.map((item) => (
            <AttentionRow key={keyOf(item)} item={item} />
          ))}
        </ul>
      )}
      {data.items.length === 0 && !data.clock && !error && (
        <SectionBody className="flex items-center gap-2 text-muted">
          <CircleCheck className="size-4 shrink-0 text-good" /> Nothing needs a person right now.
        </SectionBody>
      )}
    </Section>
  );
}
