import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { wordsOf } from "@/components/ui/format";
import { type Column, DataTable } from "@/components/ui/table";
import type { BacktestPerformance } from "@/lib/features/research/backtest/backtest";
import type { StrategyCandidate } from "@/lib/features/research/backtest/candidate";
import type { EvolutionResult, Finalist } from "@/lib/features/research/evolution/types";
import type { BacktestResult } from "@/lib/features/research/runs/backtest-worker";
import type { BacktestRunSettings } from "@/lib/features/research/runs/requests";
import type { ResearchRun } from "@/lib/features/research/runs/run";
import { EquityCurves } from "./equity-curves";
import { percent, probability, statistic, whole } from "./figures";
import { ruleParts } from "./rule-words";
import { Period } from "./run-facts";
import { cutCurve, SEGMENTS, segmentCurves } from "./segment-curves";

function Rule({ candidate }: { candidate: StrategyCandidate }): ReactNode {
  return (
    <Facts>
      {ruleParts(candidate).map(({ label, text }) => (
        <Fact key={label} label={label}>
          <code className="text-xs">{text}</code>
        </Fact>
      ))}
    </Facts>
  );
}

const PERFORMANCE_COLUMNS: Column<{ performance: BacktestPerformance }>[] = [
  { head: "Annual Sharpe", numeric: true, cell: ({ performance }) => statistic(performance.sharpe) },
  { head: "Return", numeric: true, cell: ({ performance }) => percent(performance.totalReturnPct / 100) },
  { head: "Drawdown", numeric: true, cell: ({ performance }) => percent(performance.maxDrawdownPct / 100) },
  { head: "Trades", numeric: true, cell: ({ performance }) => whole(performance.trades) },
  { head: "Win rate", numeric: true, cell: ({ performance }) => percent(performance.trades ? performance.winRate : null) },
  { head: "Profit factor", numeric: true, cell: ({ performance }) => statistic(performance.profitFactor) },
];

function Verdict({ verdict }: Pick<Finalist, "verdict">): ReactNode {
  return <Badge tone={verdict === "graduated" ? "good" : "neutral"}>{wordsOf(verdict)}</Badge>;
}

function FinalistDetail({ finalist, segments }: { finalist: Finalist; segments: EvolutionResult["segments"] }): ReactNode {
  const tested = SEGMENTS.flatMap(({ key, name }) => {
    const performance = finalist[key];
    return performance ? [{ name, performance, segment: segments[key] }] : [];
  });
  return (
    <Section title="Equity curve" aside="After costs, on a fixed stake">
      <SectionBody className="flex flex-col gap-3 border-b">
        <p className="wrap-anywhere">
          <span className="font-medium">{finalist.candidate.name}</span> <Verdict verdict={finalist.verdict} />{" "}
          <span className="text-muted">{finalist.detail}</span>
        </p>
        <Rule candidate={finalist.candidate} />
        <EquityCurves curves={segmentCurves(finalist.equity, segments)} />
      </SectionBody>
      <DataTable
        label="In sample against out of sample"
        className="whitespace-nowrap"
        items={tested}
        columns={[
          { head: "Bars", cell: ({ name }) => name },
          ...PERFORMANCE_COLUMNS,
          { head: "Period", numeric: true, cell: ({ segment }) => <Period {...segment} /> },
        ]}
      />
    </Section>
  );
}

export function Finalists({ result, chosen }: { result: EvolutionResult; chosen?: string }): ReactNode {
  const shown = result.finalists.find(({ id }) => id === chosen) ?? result.graduated[0] ?? result.finalists[0];
  if (!shown) {
    return (
      <Section title="Finalists">
        <SectionBody className="text-muted">No candidate came through the search. The graveyard says why.</SectionBody>
      </Section>
    );
  }
  const link = ({ id, candidate }: Finalist): ReactNode => (
    <Link
      href={`?${new URLSearchParams({ candidate: id })}`}
      scroll={false}
      prefetch={false}
      title={candidate.name}
      aria-current={id === shown.id}
      className="block max-w-96 truncate hover:underline aria-[current=true]:font-semibold"
    >
      {candidate.name}
    </Link>
  );
  return (
    <>
      <FinalistDetail finalist={shown} segments={result.segments} />
      <Section
        title="Finalists"
        aside={`Deflated Sharpe: the probability of beating the luckiest of ${whole(result.totalTrials)} trials`}
      >
        <DataTable
          label="Finalists"
          className="whitespace-nowrap"
          items={result.finalists}
          columns={[
            { head: "Candidate", cell: link },
            { head: "Verdict", cell: ({ verdict }) => <Verdict verdict={verdict} /> },
            { head: "Sharpe in sample", numeric: true, cell: ({ inSample }) => statistic(inSample.sharpe) },
            { head: "Out of sample", numeric: true, cell: ({ outOfSample }) => statistic(outOfSample?.sharpe) },
            { head: "Holdout", numeric: true, cell: ({ holdout }) => statistic(holdout?.sharpe) },
            { head: "Deflated Sharpe", numeric: true, cell: ({ deflatedSharpe }) => probability(deflatedSharpe) },
          ]}
        />
      </Section>
    </>
  );
}

export type BacktestRun = ResearchRun<BacktestRunSettings, BacktestResult>;

export function BacktestView({ run: { result, settings, series } }: { run: BacktestRun }): ReactNode {
  if (!result || !series) return null;
  const parts = [
    {
      name: "Before the holdout",
      colour: "var(--accent)",
      toMs: series.holdoutFromMs ?? series.toMs,
      performance: result.searched,
    },
    ...(result.holdout ? [{ name: "Holdout", colour: "var(--ink)", toMs: series.toMs, performance: result.holdout }] : []),
  ];
  return (
    <Section title="Equity curve" aside="After costs, on a fixed stake">
      <SectionBody className="flex flex-col gap-3 border-b">
        <Rule candidate={settings.candidate} />
        <EquityCurves curves={cutCurve(result.equity, parts)} />
      </SectionBody>
      <DataTable
        label="Performance"
        className="whitespace-nowrap"
        items={parts}
        columns={[{ head: "Bars", cell: ({ name }) => name }, ...PERFORMANCE_COLUMNS]}
      />
    </Section>
  );
}
