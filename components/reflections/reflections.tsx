import { Fragment, type ReactNode } from "react";
import { tradesHref } from "@/components/history/address";
import { ReportMoney } from "@/components/history/figures";
import { Badge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { NoMatchState } from "@/components/ui/states";
import { type Column, DataTable } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tone";
import { counted } from "@/lib/core/wording";
import { PERIOD_UNITS } from "@/lib/features/memory/reflection/period";
import type { AccountReflections } from "@/lib/features/memory/reflection/read-reflections";
import type { Reflection } from "@/lib/features/memory/reflection/reflect";
import {
  BASELINE_LABEL,
  chanceLabel,
  FINDING_LABELS,
  HABIT_LABELS,
  habitLabel,
  METHOD,
  MISTAKE_LABELS,
  moneyLabel,
  NO_MISTAKES,
  NO_STRATEGY_LABEL,
  periodLabel,
  winsLabel,
} from "@/lib/features/memory/reflection/wording";

type Finding = keyof typeof FINDING_LABELS;
const TONES: Partial<Record<Finding, Tone>> = { rose: "warn", fell: "warn", decayed: "bad" };

const FINDING: Column<{ finding: Finding }> = {
  head: "Finding",
  cell: ({ finding }) => <Badge tone={TONES[finding]}>{FINDING_LABELS[finding]}</Badge>,
};
const CHANCE: Column<{ chance: number | null }> = { head: "Chance", numeric: true, cell: ({ chance }) => chanceLabel(chance) };

const NAME_CELL = "max-w-64 truncate font-medium";
const habitName = ({ habit }: Reflection["drift"][number]): string => HABIT_LABELS[habit];
const strategyName = ({ strategy }: Reflection["strategies"][number]): string => strategy ?? NO_STRATEGY_LABEL;

function DriftTable({ reflection: { drift, currency } }: { reflection: Reflection }): ReactNode {
  const title = `Drift in behaviour, ${currency}`;
  return (
    <Section title={title} aside="Medians">
      <DataTable
        label={title}
        className="whitespace-nowrap"
        items={drift}
        columns={[
          { head: "Habit", className: NAME_CELL, tooltip: habitName, cell: habitName },
          FINDING,
          { head: "This period", numeric: true, cell: ({ habit, period }) => habitLabel(habit, period, currency) },
          { head: BASELINE_LABEL, numeric: true, cell: ({ habit, baseline }) => habitLabel(habit, baseline, currency) },
          CHANCE,
        ]}
      />
    </Section>
  );
}

function DecayTable({ reflection: { strategies, strategyCount, currency } }: { reflection: Reflection }): ReactNode {
  const title = `Decay of strategies, ${currency}`;
  const isCut = strategyCount > strategies.length;
  return (
    <Section
      title={title}
      aside={isCut ? `The worst ${strategies.length} of ${strategyCount}` : "Each is compared with its own past results"}
    >
      <DataTable
        label={title}
        className="whitespace-nowrap"
        items={strategies}
        columns={[
          { head: "Strategy", className: NAME_CELL, tooltip: strategyName, cell: strategyName },
          FINDING,
          { head: "Net", numeric: true, cell: ({ period }) => <ReportMoney value={period.net} currency={currency} /> },
          { head: "Won", numeric: true, cell: ({ period }) => winsLabel(period) },
          { head: `Won, ${BASELINE_LABEL}`, numeric: true, cell: ({ baseline }) => winsLabel(baseline) },
          CHANCE,
        ]}
      />
    </Section>
  );
}

function Mistakes({ account, reflection }: { account: string; reflection: Reflection }): ReactNode {
  const { mistakes, mistakeTotal: total, currency } = reflection;
  const title = `Mistakes, ${currency}`;
  if (mistakes.length === 0) {
    return (
      <Section title={title}>
        <SectionBody className="text-muted">{NO_MISTAKES}</SectionBody>
      </Section>
    );
  }
  const cut = total.trades > mistakes.length ? `; the largest ${mistakes.length} are shown` : "";
  return (
    <Section title={title} aside={`${counted(total.trades, "trade")}, ${moneyLabel(total.net, currency)}${cut}`}>
      <DataTable
        label={title}
        className="whitespace-nowrap"
        items={mistakes}
        columns={[
          {
            head: "Closed",
            cell: ({ id, closedAt }) => (
              <TextLink href={tradesHref({ account, currency, trade: id })}>
                <Time value={closedAt} />
              </TextLink>
            ),
          },
          { head: "Symbol", className: "font-medium", cell: ({ symbol }) => symbol },
          { head: "Net", numeric: true, cell: ({ net }) => <ReportMoney value={net} currency={currency} /> },
          {
            head: "Why it is listed",
            className: "space-x-1",
            cell: ({ kinds }) =>
              kinds.map((kind) => (
                <Badge key={kind} tone="warn">
                  {MISTAKE_LABELS[kind]}
                </Badge>
              )),
          },
        ]}
      />
    </Section>
  );
}

export function Reflections({ account, view }: { account: string; view: AccountReflections }): ReactNode {
  if (view.reflections.length === 0) {
    return (
      <NoMatchState title={`No trade closed in this ${PERIOD_UNITS[view.period.kind]}`}>
        {periodLabel(view.period)}. Choose {view.earlier ? "Earlier" : "Later"} for the nearest one with a trade.
      </NoMatchState>
    );
  }
  return (
    <>
      {view.reflections.map((reflection) => (
        <Fragment key={reflection.currency}>
          <div>
            <h2 className="font-semibold text-base">{periodLabel(view.period)}</h2>
            <p>
              Net <ReportMoney value={reflection.period.net} currency={reflection.currency} />. Won {winsLabel(reflection.period)}
              . Most losses in a row: {reflection.period.longestLosingStreak}.
            </p>
          </div>
          <DriftTable reflection={reflection} />
          <DecayTable reflection={reflection} />
          <Mistakes account={account} reflection={reflection} />
        </Fragment>
      ))}
      <p className="text-muted text-xs">{METHOD}</p>
    </>
  );
}
