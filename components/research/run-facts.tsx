import Link from "next/link";
import type { ReactNode } from "react";
import { Fact, Facts } from "@/components/ui/facts";
import { Time } from "@/components/ui/time";
import { iso } from "@/lib/core/time";
import type { RunSummary } from "@/lib/features/research/runs/run";
import { count } from "./figures";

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
      {series && (
        <>
          <Fact label="Data">{`${series.symbol} ${series.timeframe}, from ${series.source}`}</Fact>
          <Fact label="Period">
            <Period {...series} />
          </Fact>
          <Fact label="Bars">{count(series.bars)}</Fact>
          <Fact label="Gaps">{count(series.gaps)}</Fact>
        </>
      )}
      {account && (
        <Fact label="Account">
          <Link href={`/history/${encodeURIComponent(account)}`} prefetch={false} className="underline">
            {account}
          </Link>
        </Fact>
      )}
      <Fact label="Model">{run.model ?? "None"}</Fact>
      <Fact label="Started">
        <Time value={run.startedAt} />
      </Fact>
      <Fact label="By">{run.by}</Fact>
    </Facts>
  );
}
