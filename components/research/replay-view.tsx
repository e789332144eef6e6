import Link from "next/link";
import type { ReactNode } from "react";
import { decisionsHref } from "@/components/decisions/filter-params";
import { Section, SectionBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { wordsOf } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { type Column, DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { msOf } from "@/lib/core/time";
import { ARM_LABELS, type ArmReport, type ReplayError, type ReplayReport } from "@/lib/features/research/model-replay/report";
import { type Curve, EquityCurves } from "./equity-curves";
import { percent, whole } from "./figures";

const ERRORS_SHOWN = 50;

function curveOf({ name, equity }: ArmReport): Curve {
  const start = Number(equity[0]?.value);
  const points = equity.map(({ at, value }) => ({ x: msOf(at), gain: Number(value) / start - 1 }));
  return { name: ARM_LABELS[name], colour: name === "memory" ? "var(--accent)" : "var(--muted)", points };
}

function tracesLink(text: string, filter: { account: string; verdict?: string }): ReactNode {
  return (
    <Link key={text} href={decisionsHref(filter)} prefetch={false} className="mr-3 underline">
      {text}
    </Link>
  );
}

const ARM_COLUMNS: Column<ArmReport>[] = [
  { head: "Arm", cell: ({ name, account }) => tracesLink(ARM_LABELS[name], { account }) },
  {
    head: "Verdicts",
    cell: ({ verdicts, account }) =>
      Object.entries(verdicts).map(([verdict, times]) => tracesLink(`${wordsOf(verdict)} ${whole(times)}`, { account, verdict })),
  },
  { head: "Decisions", numeric: true, cell: ({ decisions }) => whole(decisions) },
  { head: "Return", numeric: true, cell: (arm) => percent(curveOf(arm).points.at(-1)?.gain, 2) },
];

const ERROR_COLUMNS: Column<ReplayError>[] = [
  { head: "Bar", cell: ({ at }) => <Time value={at} /> },
  { head: "Arm", cell: ({ arm }) => ARM_LABELS[arm] },
  { head: "Kind", cell: ({ kind }) => wordsOf(kind) },
  {
    head: "Message",
    cell: ({ message }) => <span className="wrap-anywhere block min-w-64 whitespace-normal">{message}</span>,
  },
];

export function ReplayView({ report }: { report: ReplayReport }): ReactNode {
  const { arms, errors, notes, steps, stoppedBy } = report;
  return (
    <>
      <Section title="Equity curve" aside="An arm's name leads to its traces">
        <SectionBody className="flex flex-col gap-3 border-b">
          <Facts className="tabular-nums">
            <Fact label="Steps">{`${whole(steps.done)} of ${whole(steps.total)}`}</Fact>
            <Fact label="Calls">{whole(report.calls)}</Fact>
            <Fact label="Tokens">{whole(report.tokens)}</Fact>
            <Fact label="Symbols and dates">{report.masked ? "Masked" : "Shown to the model"}</Fact>
            {stoppedBy && <Fact label="Stopped by">{wordsOf(stoppedBy)}</Fact>}
          </Facts>
          {notes.map((note) => (
            <Notice key={note}>{note}</Notice>
          ))}
          <EquityCurves curves={arms.map(curveOf)} />
        </SectionBody>
        <DataTable label="Arms" className="whitespace-nowrap" items={arms} columns={ARM_COLUMNS} />
      </Section>
      {errors.length > 0 && (
        <Section title="Errors" aside={`${whole(errors.length)} in all, latest first. None counts as a decision to hold`}>
          <DataTable
            label="Errors"
            className="whitespace-nowrap"
            items={errors.slice(-ERRORS_SHOWN).reverse()}
            columns={ERROR_COLUMNS}
          />
        </Section>
      )}
    </>
  );
}
