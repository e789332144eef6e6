import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import { ChoiceLinks } from "@/components/ui/choice-links";
import { wordsOf } from "@/components/ui/format";
import { type Column, DataTable } from "@/components/ui/table";
import type { Grave } from "@/lib/features/research/evolution/types";
import { statistic, whole } from "./figures";
import { ruleText } from "./rule-words";

const named = ({ candidate }: Grave): ReactNode => (
  <details className="wrap-anywhere w-56 whitespace-normal">
    <summary className="cursor-pointer">{candidate.name}</summary>
    <code className="text-xs">{ruleText(candidate)}</code>
  </details>
);

const COLUMNS: Column<Grave>[] = [
  { head: "Candidate", cell: named },
  { head: "Why", cell: ({ detail }) => <span className="block min-w-64 whitespace-normal">{detail}</span> },
  { head: "Generation", numeric: true, cell: ({ generation }) => generation },
  { head: "Sharpe in sample", numeric: true, cell: ({ inSample }) => statistic(inSample.sharpe) },
  { head: "Out of sample", numeric: true, cell: ({ outOfSample }) => statistic(outOfSample?.sharpe) },
];

const FIRST_ROWS = 15;

export function Graveyard({ graves, total, reason }: { graves: Grave[]; total: number; reason?: string }): ReactNode {
  const reasons = [...new Set(graves.map((grave) => grave.reason))];
  const buriedFor = (name?: string): Grave[] => graves.filter((grave) => grave.reason === name);
  const chosen = reasons.find((name) => name === reason);
  const shown = chosen ? buriedFor(chosen) : graves.slice(0, FIRST_ROWS);
  const choices = [
    { label: "Latest", href: "?", chosen: !chosen },
    ...reasons.map((name) => ({
      label: `${wordsOf(name)} (${buriedFor(name).length})`,
      href: `?reason=${name}`,
      chosen: name === chosen,
    })),
  ];
  return (
    <Section
      title="Graveyard"
      aside={`${whole(total)} buried${total > graves.length ? `; the latest ${whole(graves.length)} are kept` : ""}`}
    >
      {graves.length === 0 ? (
        <SectionBody className="text-muted">No candidate has been buried.</SectionBody>
      ) : (
        <>
          <SectionBody className="flex border-b">
            <ChoiceLinks label="Reason" choices={choices} />
          </SectionBody>
          <DataTable label="Graveyard" className="whitespace-nowrap" items={shown} columns={COLUMNS} />
        </>
      )}
    </Section>
  );
}
