import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { DISCLAIMER, type Validation } from "@/lib/features/research/validate/validate";
import { EquityCurves } from "./equity-curves";
import { count, figure, percent } from "./figures";
import { CrossValidationTest, DeflationTest, RegimeTest, TestBadge, WalkForwardTest } from "./validation-tests";

export function ValidationView({ validation }: { validation: Validation }): ReactNode {
  const { name, unit, stats, tests, curve, notes } = validation;
  const amount = unit === "money" ? figure : percent;
  const points = curve.map(({ period, timeMs, value }) => ({ x: timeMs ?? period, gain: value }));
  return (
    <>
      <Section title="Equity curve" aside={DISCLAIMER}>
        <SectionBody className="flex flex-col gap-3">
          <Facts className="tabular-nums">
            <Fact label="Verdict">
              <TestBadge verdict={validation.verdict} />
            </Fact>
            <Fact label="Annual Sharpe">{figure(stats.sharpe)}</Fact>
            <Fact label="Result">{amount(stats.total)}</Fact>
            <Fact label="Drawdown">{amount(stats.maxDrawdown)}</Fact>
            <Fact label="Length">{`${count(stats.observations)} periods, ${figure(stats.years)} years`}</Fact>
            <Fact label="Skew">{figure(stats.skew)}</Fact>
            <Fact label="Kurtosis">{figure(stats.kurtosis)}</Fact>
          </Facts>
          {notes.map((note) => (
            <Notice key={note}>{note}</Notice>
          ))}
          <EquityCurves curves={[{ name, colour: "var(--accent)", points }]} dated={stats.from !== null} unit={unit} />
        </SectionBody>
      </Section>
      <DeflationTest test={tests.deflation} />
      <div className="grid gap-4 lg:grid-cols-2">
        <WalkForwardTest test={tests.walkForward} />
        <CrossValidationTest test={tests.crossValidation} />
      </div>
      <RegimeTest test={tests.regimes} unit={unit} />
    </>
  );
}
