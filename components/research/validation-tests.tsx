import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { PaddedSection, Section, SectionBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { wordsOf } from "@/components/ui/format";
import { DataTable } from "@/components/ui/table";
import type { Tone } from "@/components/ui/tone";
import type { Validation } from "@/lib/features/research/validate/validate";
import type { TestVerdict } from "@/lib/features/research/validate/verdict";
import { percent, probability, statistic, whole } from "./figures";
import { SampleBars } from "./sample-bars";

type Tests = Validation["tests"];

const TONES: Record<TestVerdict, Tone> = { PASS: "good", CAUTION: "warn", FAIL: "bad", INSUFFICIENT_DATA: "doubt" };

export function TestBadge({ verdict }: { verdict: TestVerdict }): ReactNode {
  return <Badge tone={TONES[verdict]}>{wordsOf(verdict.toLowerCase())}</Badge>;
}

const years = (value: number | null): string => (value === null ? "No length is enough" : `${statistic(value)} years`);

export function DeflationTest({ test }: { test: Tests["deflation"] }): ReactNode {
  return (
    <PaddedSection title="Could it be luck?" aside={<TestBadge verdict={test.verdict} />}>
      <Facts className="tabular-nums">
        <Fact label="Trials">{whole(test.trials)}</Fact>
        <Fact label="Sharpe expected by luck">{statistic(test.luckSharpe)}</Fact>
        <Fact label="Probabilistic Sharpe">{probability(test.probabilistic)}</Fact>
        <Fact label="Deflated Sharpe">{probability(test.deflated)}</Fact>
        <Fact label="Minimum backtest">{years(test.minBacktestYears)}</Fact>
        <Fact label="Minimum track record">{years(test.minTrackRecordYears)}</Fact>
      </Facts>
    </PaddedSection>
  );
}

interface SplitsTestProps {
  title: string;
  verdict: TestVerdict;
  splits: { inSample: number; outOfSample: number }[];
  profitable: number;
  /** Where a split must have made money to be counted. */
  where: string;
  children: ReactNode;
}

function SplitsTest({ title, verdict, splits, profitable, where, children }: SplitsTestProps): ReactNode {
  const pairs = splits.map(({ inSample, outOfSample }, index) => ({
    name: `${index + 1}`,
    first: inSample,
    second: outOfSample,
  }));
  const label = `Annual Sharpe ratios in and out of sample: ${pairs.map(({ first, second }) => `${statistic(first)} and ${statistic(second)}`).join("; ")}`;
  return (
    <Section title={title} aside={<TestBadge verdict={verdict} />}>
      {splits.length === 0 ? (
        <SectionBody className="text-muted">There are too few periods to split.</SectionBody>
      ) : (
        <SectionBody className="flex flex-col gap-3">
          <Facts className="tabular-nums">
            <Fact label={`Profitable ${where}`}>{`${profitable} of ${splits.length}`}</Fact>
            {children}
          </Facts>
          <SampleBars label={label} names={["Sharpe in sample", "Out of sample"]} pairs={pairs} />
        </SectionBody>
      )}
    </Section>
  );
}

export function WalkForwardTest({ test }: { test: Tests["walkForward"] }): ReactNode {
  return (
    <SplitsTest
      title="Walk-forward"
      verdict={test.verdict}
      splits={test.windows}
      where="out of sample"
      profitable={test.profitable}
    >
      <Fact label="Sharpe of all test windows">{statistic(test.outOfSample)}</Fact>
    </SplitsTest>
  );
}

export function CrossValidationTest({ test }: { test: Tests["crossValidation"] }): ReactNode {
  return (
    <SplitsTest
      title="Purged cross-validation"
      verdict={test.verdict}
      splits={test.splits}
      where="both in and out of sample"
      profitable={test.profitable}
    >
      <Fact label="Purge and embargo">{`${test.purge} and ${test.embargo} periods`}</Fact>
      {test.overfitProbability !== null && <Fact label="Probability of overfitting">{percent(test.overfitProbability)}</Fact>}
    </SplitsTest>
  );
}

export function RegimeTest({ test, unit }: { test: Tests["regimes"]; unit: Validation["unit"] }): ReactNode {
  return (
    <Section title={`By ${test.basis}`} aside={<TestBadge verdict={test.verdict} />}>
      <DataTable
        label="Regimes"
        className="whitespace-nowrap"
        items={test.regimes}
        columns={[
          { head: "Regime", cell: ({ regime }) => wordsOf(regime) },
          { head: "Verdict", cell: ({ verdict }) => <TestBadge verdict={verdict} /> },
          { head: "Observations", numeric: true, cell: ({ observations }) => whole(observations) },
          { head: "Mean", numeric: true, cell: ({ mean }) => (unit === "money" ? statistic(mean) : percent(mean, 3)) },
          { head: "Annual Sharpe", numeric: true, cell: ({ sharpe }) => statistic(sharpe) },
        ]}
      />
    </Section>
  );
}
