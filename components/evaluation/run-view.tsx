import type { ReactNode } from "react";
import { RunProgress } from "@/components/runs/run-progress";
import { DownloadButton } from "@/components/ui/button";
import { PaddedSection, Section } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { FailedState } from "@/components/ui/states";
import { Cell, DataTable, HeadCell, Row, Table } from "@/components/ui/table";
import {
  type EvaluationReport,
  type ObservedRate,
  type EvaluationSection as ReportSection,
  SYSTEMS,
} from "@/lib/features/research/evaluation/report";
import type { EvaluationRun } from "@/lib/features/research/evaluation-runs";

const percent = (fraction: number): number => Math.round(fraction * 100);

/** The dot is the rate and the band its interval, on a scale from 0 to 100%. */
function RateFigure({ rate: { count, of, interval } }: { rate: ObservedRate }): ReactNode {
  if (!interval) return <span className="text-muted text-xs">None counted</span>;
  const [low, rate, high] = [percent(interval.low), percent(count / of), percent(interval.high)];
  return (
    <div className="ml-auto max-w-40">
      <div className="flex flex-col items-end justify-end gap-x-2 md:flex-row md:items-baseline">
        <span className="font-semibold">{rate}%</span>
        <span className="text-muted text-xs">
          {count}/{of} <span className="whitespace-nowrap">{`(${low}–${high}%)`}</span>
        </span>
      </div>
      <div aria-hidden className="relative mt-1 h-1.5 rounded-full bg-hover">
        <span className="absolute inset-y-0 rounded-full bg-ink/25" style={{ left: `${low}%`, right: `${100 - high}%` }} />
        <span className="absolute size-1.5 -translate-x-1/2 rounded-full bg-ink" style={{ left: `${rate}%` }} />
      </div>
    </div>
  );
}

function Measures({ section: { title, kind, about, columns, measures } }: { section: ReportSection }): ReactNode {
  return (
    <Section title={title} aside={kind === "arm" ? "Matched arms" : "Stage"}>
      <p className="border-b px-3 py-2 text-muted">{about}</p>
      <Table label={title} className="table-fixed max-md:[&_:is(th,td)]:px-1.5">
        <thead>
          <Row>
            <HeadCell className="w-1/3 md:w-2/5">Measure</HeadCell>
            {SYSTEMS.map((system) => (
              <HeadCell key={system} numeric className="whitespace-normal!">
                {columns[system]}
              </HeadCell>
            ))}
          </Row>
        </thead>
        <tbody>
          {measures.map(({ key, label, meaning, better, rates }) => (
            <Row key={key}>
              <th scope="row" className="wrap-anywhere px-3 py-2 font-medium">
                {label}
                <span className="block font-normal text-muted text-xs">
                  {meaning}
                  {better && <span className="block">{better === "higher" ? "Higher" : "Lower"} is better.</span>}
                </span>
              </th>
              {SYSTEMS.map((system) => (
                <Cell key={system} numeric>
                  <RateFigure rate={rates[system]} />
                </Cell>
              ))}
            </Row>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}

function Misses({ report: { misses, missCount } }: { report: EvaluationReport }): ReactNode {
  return (
    <Section title="Where Countersign and the labels disagree" aside={`${misses.length} of ${missCount}`}>
      <DataTable
        label="Disagreements"
        items={misses}
        columns={[
          { head: "Case", cell: (miss) => miss.case },
          { head: "Item", className: "font-mono text-xs", cell: (miss) => miss.item },
          { head: "Expected", cell: (miss) => miss.expected },
          { head: "Got", cell: (miss) => miss.got },
        ]}
      />
    </Section>
  );
}

function Report({ id, report }: { id: string; report: EvaluationReport }): ReactNode {
  const { source, agent, cases, notes, sections, missCount } = report;
  const download = (
    <DownloadButton variant="ghost" href={`/memory/evaluation/report?run=${id}`}>
      JSON
    </DownloadButton>
  );
  return (
    <>
      <PaddedSection title="Report" aside={download}>
        <Facts>
          <Fact label="Cases from">{source}</Fact>
          <Fact label="Memory cases">{cases.memory}</Fact>
          <Fact label="Claim cases">{cases.claims}</Fact>
          <Fact label="Agent">{agent.label}</Fact>
          <Fact label="Unusable answers">
            {agent.unusableAnswers} of {agent.calls}
          </Fact>
          <Fact label="Disagreements with the labels">{missCount}</Fact>
        </Facts>
        <ul className="list-disc space-y-0.5 pl-4 text-muted text-xs">
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      </PaddedSection>
      {sections.map((section) => (
        <Measures key={section.key} section={section} />
      ))}
      {missCount > 0 && <Misses report={report} />}
    </>
  );
}

export function RunView({ run: { id, state } }: { run: EvaluationRun }): ReactNode {
  if (state.status === "done") return <Report id={id} report={state.result} />;
  if (state.status === "failed") return <FailedState title="The run failed">{state.message}</FailedState>;
  if (state.status === "cancelled") return <Notice>The run was cancelled, so it has no figures.</Notice>;
  return (
    <Section title="Running">
      <RunProgress id={id} progress={state.progress} cancel="cancelEvaluation" />
    </Section>
  );
}
