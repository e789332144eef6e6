import clsx from "clsx";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { LimitMeter } from "@/components/charts/limit-meter";
import { HALT_TITLES, toneOfStop } from "@/components/halts/wording";
import { Amount } from "@/components/ui/amount";
import { Badge } from "@/components/ui/badge";
import { formatDecimal, formatPrice } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { type Decimal, dec, max, rounded, text, ZERO } from "@/lib/core/decimal";
import type { DoubtCounts, GroupSummary } from "@/lib/core/messages/groups";
import { counted } from "@/lib/core/wording";

export const POLL_MS = 10_000;

/** To two places, or to eight under 1, where the rest can matter in an account kept in bitcoin. */
export const shortAmount = (value: Decimal | string): string => rounded(dec(value), dec(value).abs().lt(1) ? 8 : 2);

/** Null is not known. A result has its sign, and is coloured by it. */
export function Money({ value, currency, isResult }: { value: string | null; currency?: string; isResult?: boolean }): ReactNode {
  if (value === null) return <span className="text-muted">Not read yet</span>;
  const shown = shortAmount(value);
  const sign = isResult ? dec(shown).cmp(0) : 0;
  return (
    <span
      title={shown === value ? undefined : `Exactly ${formatPrice(value)}`}
      className={clsx("whitespace-nowrap", sign > 0 && "text-good", sign < 0 && "text-bad")}
    >
      {sign > 0 && "+"}
      <Amount value={shown} unit="money" currency={currency} />
    </span>
  );
}

/** In place of a group's figure that may be the loss of a former member, which the viewer lacks. */
export function Withheld(): ReactNode {
  return (
    <span className="text-muted" title="It counts a former member that is not one of your accounts.">
      Not shown
    </span>
  );
}

export function AgainstLimit({ value, limit }: { value: Decimal | string; limit: string | null | undefined }): ReactNode {
  return <LimitMeter actual={shortAmount(value)} limit={limit ?? null} unit="money" />;
}

/** A gain uses none of the limit. */
export function LossAgainstLimit({ result, limit }: { result: string | null; limit: string | null | undefined }): ReactNode {
  const loss = result === null ? null : shortAmount(text(max(ZERO, dec(result).neg())));
  return <LimitMeter actual={loss} limit={limit ? shortAmount(limit) : null} unit="money" />;
}

export function Room({ value, currency }: { value: string; currency: string }): ReactNode {
  if (dec(value).gte(0)) return <Money value={value} currency={currency} />;
  return <span className="text-bad">None: over by {formatDecimal(shortAmount(dec(value).neg()), 2)}</span>;
}

export function Caveat({ children }: { children: ReactNode }): ReactNode {
  return (
    <span className="flex gap-1.5 font-normal text-doubt text-xs">
      <TriangleAlert className="mt-0.5 size-3 shrink-0" />
      <span className="wrap-anywhere min-w-0">{children}</span>
    </span>
  );
}

/** Nothing while the figures beside it are in no doubt. */
export function DoubtNote({
  doubts: { unread = 0, unpriced = 0, unexplained = 0 },
}: {
  doubts: Partial<DoubtCounts>;
}): ReactNode {
  const reasons = [
    unread > 0 && `${counted(unread, "account")} not read`,
    unpriced > 0 && `${counted(unpriced, "account")} with a missing price`,
    unexplained > 0 && `${counted(unexplained, "account")} with an unexplained fall of cash`,
  ].filter(Boolean);
  return reasons.length > 0 && <Caveat>In doubt: {reasons.join(", ")}</Caveat>;
}

export function GroupBadges({ group: { halt, latches, allRead, accounts } }: { group: GroupSummary }): ReactNode {
  if (accounts.length === 0) return <Badge>No members</Badge>;
  return (
    <span className="inline-flex flex-wrap gap-1">
      {!halt && !latches.dailyLoss && !latches.drawdown && allRead && <Badge tone="good">Active</Badge>}
      {halt && <Badge tone={toneOfStop(halt)}>{HALT_TITLES[halt]}</Badge>}
      {latches.dailyLoss && <Badge tone="bad">Daily loss latched</Badge>}
      {latches.drawdown && <Badge tone="bad">Drawdown latched</Badge>}
      {!allRead && <Badge tone="doubt">Member unread</Badge>}
    </span>
  );
}

export function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warn" className="flex flex-col gap-1">
      {warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </Notice>
  );
}
