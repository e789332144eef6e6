import Link from "next/link";
import type { ReactNode } from "react";
import { Facts, KnownFacts } from "@/components/ui/facts";
import { Time } from "@/components/ui/time";
import { iso } from "@/lib/core/time";
import type { RunSummary } from "@/lib/features/research/runs/run";
import { whole } from "./figures";

export function Period({ fromMs, toMs }: { fromMs: number; toMs: number }): ReactNode {
  return (
    <>
      <Time value={iso(fromMs)} show="date" /> to <Time value={iso(toMs)} show="date" />
    </>
  );
}

export function RunFacts({ run }: { run: RunSummary }): ReactNode {
  const { series, account } = run;
  return (
    <Facts>
      <KnownFacts
        facts={{
          Data: series && `${series.symbol} ${series.timeframe}, from ${series.source}`,
          Period: series && <Period {...series} />,
          Bars: series && whole(series.bars),
          Gaps: series && whole(series.gaps),
          Account: account && (
            <Link href={`/history/${encodeURIComponent(account)}`} prefetch={false} className="underline">
              {account}
            </Link>
          ),
          Model: run.model ?? "None",
          Started: <Time value={run.startedAt} />,
          By: run.by,
        }}
      />
    </Facts>
  );
}
