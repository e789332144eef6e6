import type { ReactNode } from "react";
import { ChoiceLinks } from "@/components/overview/choice-links";
import { Section, SectionBody } from "@/components/ui/card";
import { wordsOf } from "@/components/ui/format";
import type { Grave } from "@/lib/features/research/evolution/types";
import { type Column, FigureTable } from "./figure-table";
import { count, figure } from "./figures";
import { ruleText } from "./rule-words";

const named = ({ candidate }: Grave): ReactNode => (
  <details className="wrap-anywhere w-56 whitespace-normal">
    <summary className="cursor-pointer">{candidate.name}</summary>
    <code className="text-xs">{ruleText(candidate)}</code>
  </details>
);

const COLUMNS: Column<Grave>[] = [
  { head: "Candidate", words: true, cell: named },
  { head: "Why", words: true, cell: ({ detail }) => <span className="block min-w-64 whitespace-normal">{detail}</span> },
  { head: "Generation", cell: ({ generation }) => generation },
  { head: "Sharpe in sample", cell: ({ inSample }) => figure(inSample.sharpe) },
  { head: "Out of sample", cell: ({ outOfSample }) => figure(outOfSample?.sharpe) },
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
      aside={`${count(total)} buried${total > graves.length ? `; the latest ${count(graves.length)} are kept` : ""}`}
    >
      {graves.length === 0 ? (
        <SectionBody className="text-muted">No candidate has been buried.</SectionBody>
      ) : (
        <>
          <SectionBody className="flex border-b">
            <ChoiceLinks label="Reason" choices={choices} />
          </SectionBody>
          <FigureTable label="Graveyard" items={shown} columns={COLUMNS} />
        </>
      )}
    </Section>
  );
}
