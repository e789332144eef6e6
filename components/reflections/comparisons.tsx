import type { ReactNode } from "react";
import { ReportMoney } from "@/components/history/figures";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import type { Tone } from "@/components/ui/tone";
import type { Reflection } from "@/lib/features/memory/reflection/reflect";
import {
  BASELINE_LABEL,
  chanceLabel,
  FINDING_LABELS,
  HABIT_LABELS,
  habitLabel,
  NO_STRATEGY_LABEL,
  winsLabel,
} from "@/lib/features/memory/reflection/wording";

type Finding = keyof typeof FINDING_LABELS;
const TONES: Partial<Record<Finding, Tone>> = { rose: "warn", fell: "warn", decayed: "bad" };

interface ComparisonProps {
  title: string;
  aside: string;
  subject: string;
  columns: string[];
  rows: { name: string; finding: Finding; chance: number | null; figures: ReactNode[] }[];
}

function Comparison({ title, aside, subject, columns, rows }: ComparisonProps): ReactNode {
  return (
    <Section title={title} aside={aside}>
      <Table label={title}>
        <thead>
          <Row>
            <HeadCell>{subject}</HeadCell>
            <HeadCell>Finding</HeadCell>
            {[...columns, "Chance"].map((column) => (
              <HeadCell key={column} numeric>
                {column}
              </HeadCell>
            ))}
          </Row>
        </thead>
        <tbody>
          {rows.map(({ name, finding, chance, figures }) => (
            <Row key={name} className="whitespace-nowrap">
              <Cell title={name} className="max-w-64 truncate font-medium">
                {name}
              </Cell>
              <Cell>
                <Badge tone={TONES[finding]}>{FINDING_LABELS[finding]}</Badge>
              </Cell>
              {columns.map((column, index) => (
                <Cell key={column} numeric>
                  {figures[index]}
                </Cell>
              ))}
              <Cell numeric>{chanceLabel(chance)}</Cell>
            </Row>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}

export function DriftTable({ reflection: { drift, currency } }: { reflection: Reflection }): ReactNode {
  const rows = drift.map(({ habit, period, baseline, finding, chance }) => ({
    name: HABIT_LABELS[habit],
    finding,
    chance,
    figures: [habitLabel(habit, period, currency), habitLabel(habit, baseline, currency)],
  }));
  return (
    <Comparison
      title={`Drift in behaviour, ${currency}`}
      aside="Medians"
      subject="Habit"
      columns={["This period", BASELINE_LABEL]}
      rows={rows}
    />
  );
}

export function DecayTable({ reflection: { strategies, strategyCount, currency } }: { reflection: Reflection }): ReactNode {
  const rows = strategies.map(({ strategy, period, baseline, finding, chance }) => ({
    name: strategy ?? NO_STRATEGY_LABEL,
    finding,
    chance,
    figures: [<ReportMoney key="net" value={period.net} currency={currency} />, winsLabel(period), winsLabel(baseline)],
  }));
  return (
    <Comparison
      title={`Decay of strategies, ${currency}`}
      aside={
        strategyCount > rows.length
          ? `The worst ${rows.length} of ${strategyCount}`
          : "Each is compared with its own past results"
      }
      subject="Strategy"
      columns={["Net", "Won", `Won, ${BASELINE_LABEL}`]}
      rows={rows}
    />
  );
}
