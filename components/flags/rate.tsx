import Link from "next/link";
import type { ReactNode } from "react";
import { TONE_COLOURS } from "@/components/charts/chart-parts";
import { decisionsHref, type FilterParams } from "@/components/decisions/filter-params";
import { formatCount, wordsOf } from "@/components/ui/format";
import type { Flag } from "@/lib/core/memory/item";
import type { FlagCounts } from "@/lib/features/decisions/counts/flag-rates";

/** The filter that lists the decisions of a tally. */
export type FlagScope = Partial<FilterParams>;

const shade = (percent: number): string => `color-mix(in srgb, ${TONE_COLOURS.warn} ${percent}%, var(--canvas))`;
/** Shades of a flag's own badge: any other colour would read as a verdict. */
export const FLAG_COLOURS: Record<Flag, string> = {
  used_ineligible_memory: shade(100),
  invented_rule: shade(66),
  cadence: shade(36),
};

/** A rare flag never rounds to none, nor a common one to all. */
export function rateText(n: number, of: number): string {
  if (n === 0 || n === of) return n === 0 ? "0%" : "100%";
  const percent = (100 * n) / of;
  if (percent < 0.1) return "<0.1%";
  return percent > 99.9 ? ">99.9%" : `${percent.toFixed(1)}%`;
}

interface RateProps {
  flag: Flag;
  tally: FlagCounts;
  scope: FlagScope;
  /** The rate that fills the bar. */
  fullRate: number;
}

export function Rate({ flag, tally, scope, fullRate }: RateProps): ReactNode {
  const n = tally[flag];
  if (n === 0) return <span className="text-muted tabular-nums">0%</span>;
  const rate = rateText(n, tally.decisions);
  return (
    <Link
      href={decisionsHref({ ...scope, flag })}
      prefetch={false}
      aria-label={`${wordsOf(flag)}: ${rate} (${formatCount(n)})`}
      className="-mx-1 flex flex-col gap-x-3 gap-y-1 rounded-md p-1 hover:bg-hover lg:flex-row lg:items-center"
    >
      <span className="shrink-0 tabular-nums lg:min-w-24">
        <span className="font-medium">{rate}</span> <span className="text-muted text-xs">({formatCount(n)})</span>
      </span>
      <span className="h-2 w-full">
        <span
          className="block h-full min-w-0.5 rounded-sm"
          style={{ width: `${(100 * n) / tally.decisions / fullRate}%`, background: FLAG_COLOURS[flag] }}
        />
      </span>
    </Link>
  );
}
