import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import type { BacktestResult } from "@/lib/features/research/runs/backtest-worker";
import type { BacktestRunSettings } from "@/lib/features/research/runs/requests";
import type { Run } from "@/lib/features/research/runs/run";
import { EquityCurves } from "./equity-curves";
import { FigureTable } from "./figure-table";
import { PERFORMANCE_COLUMNS } from "./performance-columns";
import { Rule } from "./rule";
import { cutCurve } from "./segment-curves";

export type BacktestRun = Run<BacktestRunSettings, BacktestResult>;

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
      <FigureTable<(typeof parts)[number]>
        label="Performance"
        items={parts}
        columns={[{ head: "Bars", words: true, cell: ({ name }) => name }, ...PERFORMANCE_COLUMNS]}
      />
    </Section>
  );
}
