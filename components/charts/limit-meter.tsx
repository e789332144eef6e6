import clsx from "clsx";
import type { ReactNode } from "react";
import { formatDecimal } from "@/components/ui/format";
import { dec } from "@/lib/core/decimal";
import type { Unit } from "@/lib/core/verdict";

const NEAR_PERCENT = 80;

interface LimitMeterProps {
  /** Null when it is not known. */
  actual: string | null;
  /** Null when the mandate sets none. */
  limit: string | null;
  unit?: Unit;
}

function percentUsed(actual: string, limit: string): number {
  if (dec(actual).lte(0)) return 0;
  return dec(actual).gte(limit) ? 100 : (Number(actual) / Number(limit)) * 100;
}

/** A figure beside its limit, over a bar of how much of the limit is used. */
export function LimitMeter({ actual, limit, unit = "qty" }: LimitMeterProps): ReactNode {
  const suffix = unit === "times" ? "×" : unit === "percent" ? "%" : "";
  const used = actual !== null && limit !== null ? percentUsed(actual, limit) : null;
  return (
    <span className="flex min-w-24 flex-col gap-1">
      <span className="whitespace-nowrap tabular-nums">
        <span className={clsx(used === 100 && "font-medium text-bad")}>
          {actual === null ? "Unknown" : formatDecimal(actual, unit === "money" ? 2 : 0) + suffix}
        </span>{" "}
        <span className="text-muted text-xs">{limit === null ? "· no limit" : `of ${formatDecimal(limit)}${suffix}`}</span>
      </span>
      <span aria-hidden="true" className={clsx("h-1 overflow-hidden rounded-full", used !== null && "bg-line")}>
        {used !== null && (
          <span
            className={clsx("block h-full", used === 100 ? "bg-bad" : used >= NEAR_PERCENT ? "bg-warn" : "bg-accent")}
            style={{ width: `${used}%` }}
          />
        )}
      </span>
    </span>
  );
}
