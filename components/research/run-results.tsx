import type { ReactNode } from "react";
import { Card, PaddedSection, Section, SectionBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { type Column, DataTable } from "@/components/ui/table";
import type { EvolutionResult, EvolutionState, GenerationSummary } from "@/lib/features/research/evolution/types";
import type { ReplayReport } from "@/lib/features/research/model-replay/report";
import type { ResearchRun } from "@/lib/features/research/runs/run";
import { DISCLAIMER, type Validation } from "@/lib/features/research/validate/validate";
import { EquityCurves } from "./equity-curves";
import { percent, statistic, whole } from "./figures";
import { Graveyard } from "./graveyard";
import { ReplayView } from "./replay-view";
import { SampleBars } from "./sample-bars";
import { type BacktestRun, BacktestView, Finalists } from "./strategy-results";
import { CrossValidationTest, DeflationTest, RegimeTest, TestBadge, WalkForwardTest } from "./validation-tests";

const COLUMNS: Column<GenerationSummary>[] = [
  { head: "Generation", cell: ({ generation }) => generation },
  { head: "Tried", numeric: true, cell: ({ tried }) => whole(tried) },
  { head: "Skipped", numeric: true, cell: ({ skipped }) => whole(skipped) },
  { head: "Selected", numeric: true, cell: ({ selected }) => whole(selected) },
  { head: "Survived", numeric: true, cell: ({ survived }) => whole(survived) },
  { head: "Buried", numeric: true, cell: ({ buried }) => whole(buried) },
  { head: "Sharpe in sample", numeric: true, cell: ({ bestInSampleSharpe }) => statistic(bestInSampleSharpe) },
  { head: "Out of sample", numeric: true, cell: ({ bestOutOfSampleSharpe }) => statistic(bestOutOfSampleSharpe) },
];
const TOKENS: Column<GenerationSummary> = { head: "Tokens", numeric: true, cell: ({ tokens }) => whole(tokens) };

function Generations({ generations }: { generations: GenerationSummary[] }): ReactNode {
  const pairs = generations.map((each) => ({
    name: `${each.generation}`,
    first: each.bestInSampleSharpe,
    second: each.bestOutOfSampleSharpe,
  }));
  const troubled = generations.filter(({ errors }) => errors.length > 0);
  return (
    <Section title="Generations" aside="Annual Sharpe ratio of each one's best candidate">
      <SectionBody className="flex flex-col gap-2 border-b">
        <SampleBars
          label="Best Sharpe ratio by generation, as in the table below"
          names={["In sample", "Out of sample"]}
          pairs={pairs}
        />
        {troubled.map(({ generation, errors }) => (
          <Notice key={generation} tone="warn">{`Generation ${generation}: ${errors.join(" ")}`}</Notice>
        ))}
      </SectionBody>
      <DataTable
        label="Generations"
        className="whitespace-nowrap"
        items={generations}
        columns={generations.some(({ tokens }) => tokens) ? [...COLUMNS, TOKENS] : COLUMNS}
      />
    </Section>
  );
}

function ValidationView({ validation }: { validation: Validation }): ReactNode {
  const { name, unit, stats, tests, curve, notes } = validation;
  const amount = unit === "money" ? statistic : percent;
  const points = curve.map(({ period, timeMs, value }) => ({ x: timeMs ?? period, gain: value }));
  return (
    <>
      <PaddedSection title="Equity curve" aside={DISCLAIMER}>
        <Facts className="tabular-nums">
          <Fact label="Verdict">
            <TestBadge verdict={validation.verdict} />
          </Fact>
          <Fact label="Annual Sharpe">{statistic(stats.sharpe)}</Fact>
          <Fact label="Result">{amount(stats.total)}</Fact>
          <Fact label="Drawdown">{amount(stats.maxDrawdown)}</Fact>
          <Fact label="Length">{`${whole(stats.observations)} periods, ${statistic(stats.years)} years`}</Fact>
          <Fact label="Skew">{statistic(stats.skew)}</Fact>
          <Fact label="Kurtosis">{statistic(stats.kurtosis)}</Fact>
        </Facts>
        {notes.map((note) => (
          <Notice key={note}>{note}</Notice>
        ))}
        <EquityCurves curves={[{ name, colour: "var(--accent)", points }]} dated={stats.from !== null} unit={unit} />
      </PaddedSection>
      <DeflationTest test={tests.deflation} />
      <div className="grid gap-4 lg:grid-cols-2">
        <WalkForwardTest test={tests.walkForward} />
        <CrossValidationTest test={tests.crossValidation} />
      </div>
      <RegimeTest test={tests.regimes} unit={unit} />
    </>
  );
}

type EvolutionRun = ResearchRun<unknown, EvolutionResult, EvolutionState>;

function holdoutWords({ holdoutOpened, finalists }: EvolutionResult): string {
  if (holdoutOpened) return "Opened by this run, and now spent";
  return finalists.some(({ verdict }) => verdict === "holdout_spent") ? "Spent by an earlier run" : "Not opened by this run";
}

/** An unfinished run shows the generations that it has been through. */
function EvolutionView({ run, candidate, reason }: { run: EvolutionRun; candidate?: string; reason?: string }): ReactNode {
  const { result } = run;
  const search = result ?? run.state;
  if (!search) return null;
  const buried = result?.totalBuried ?? search.generations.reduce((sum, generation) => sum + generation.buried, 0);
  return (
    <>
      {result && (
        <>
          <Card className="p-3">
            <Facts>
              <Fact label="Graduated">{whole(result.graduated.length)}</Fact>
              <Fact label="Trials in this run">{whole(result.trials)}</Fact>
              <Fact label="Trials ever run on this data">{whole(result.totalTrials)}</Fact>
              <Fact label="Holdout">{holdoutWords(result)}</Fact>
            </Facts>
          </Card>
          <Finalists result={result} chosen={candidate} />
        </>
      )}
      <Generations generations={search.generations} />
      <Graveyard graves={search.graveyard} total={buried} reason={reason} />
    </>
  );
}

/** A stored run's kind says what its settings, state and result hold. */
export function RunResults({ run, ...chosen }: { run: ResearchRun; candidate?: string; reason?: string }): ReactNode {
  switch (run.kind) {
    case "evolution":
      return <EvolutionView run={run as EvolutionRun} {...chosen} />;
    case "backtest":
      return <BacktestView run={run as BacktestRun} />;
    case "validation":
      return run.result !== null && <ValidationView validation={run.result as Validation} />;
    case "replay": {
      const report = (run.result ?? run.state) as ReplayReport | null;
      return report && <ReplayView report={report} />;
    }
  }
}
