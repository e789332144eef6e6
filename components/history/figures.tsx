import clsx from "clsx";
import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { TextLink } from "@/components/ui/text-link";
import { counted } from "@/lib/core/wording";
import type { TradesParams } from "@/lib/features/history/report/selection";
import { shownMoney } from "@/lib/features/history/report/wording";
import { tradesHref } from "./address";

export function ReportMoney({ value, currency }: { value: string | null; currency: string }): ReactNode {
  return (
    <span title={value ?? undefined} className={clsx(value?.startsWith("-") && "text-bad")}>
      <Amount value={value && shownMoney(value)} unit="money" currency={currency} />
    </span>
  );
}

/** A figure's sample size, which leads to those trades. */
export function Sample({ count, of }: { count: number; of: TradesParams }): ReactNode {
  if (count === 0) return <span className="whitespace-nowrap text-muted">0 trades</span>;
  return (
    <TextLink href={tradesHref(of)} className="whitespace-nowrap tabular-nums">
      {counted(count, "trade")}
    </TextLink>
  );
}

/** A length to compare with those above and below it. Its figure is always written beside it. */
export function Bar({ fraction, stressed }: { fraction: number; stressed?: boolean }): ReactNode {
  return (
    <div aria-hidden="true" className="h-2.5 overflow-hidden rounded-sm bg-hover">
      <div className={clsx("h-full", stressed ? "bg-bad" : "bg-accent")} style={{ width: `${100 * (fraction || 0)}%` }} />
    </div>
  );
}
