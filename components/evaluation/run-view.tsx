import type { ReactNode } from "react";
import { DownloadButton } from "@/components/ui/button";
import { PaddedSection, Section } from "@/components/ui/card";
import { DataTable } from "@/components/ui/data-table";
import { Fact, Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { FailedState } from "@/components/ui/states";
import type { EvaluationReport } from "@/lib/features/research/evaluation/report";
import type { EvaluationRun } from "@/lib/features/research/evaluation-runs";
import { Measures } from "./measures";
import { RunProgress } from "./run-progress";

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
