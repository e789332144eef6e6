import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import type { GenerationSummary } from "@/lib/features/research/evolution/types";
import { type Column, FigureTable } from "./figure-table";
import { count, figure } from "./figures";
import { SampleBars } from "./sample-bars";

const COLUMNS: Column<GenerationSummary>[] = [
  { head: "Generation", words: true, cell: ({ generation }) => generation },
  { head: "Tried", cell: ({ tried }) => count(tried) },
  { head: "Skipped", cell: ({ skipped }) => count(skipped) },
  { head: "Selected", cell: ({ selected }) => count(selected) },
  { head: "Survived", cell: ({ survived }) => count(survived) },
  { head: "Buried", cell: ({ buried }) => count(buried) },
  { head: "Sharpe in sample", cell: ({ bestInSampleSharpe }) => figure(bestInSampleSharpe) },
  { head: "Out of sample", cell: ({ bestOutOfSampleSharpe }) => figure(bestOutOfSampleSharpe) },
];
const TOKENS: Column<GenerationSummary> = { head: "Tokens", cell: ({ tokens }) => count(tokens) };

export function Generations({ generations }: { generations: GenerationSummary[] }): ReactNode {
  const pairs = generations.map((each) => ({
    name: `${each.generation}`,
    first: each.bestInSampleSharpe,
    second: each.bestOutOfSampleSharpe,
  }));
  const troubled = generations.filter(({ errors }) => errors.length > 0);
  return (
    <Section title="Generations" aside="Annual Sharpe ratio of each one's best candidate">
      <SectionBody className="flex flex-col gap-2 border-b">
        <SampleBars
          label="Best Sharpe ratio by generation, as in the table below"
          names={["In sample", "Out of sample"]}
          pairs={pairs}
        />
        {troubled.map(({ generation, errors }) => (
          <Notice key={generation} tone="warn">{`Generation ${generation}: ${errors.join(" ")}`}</Notice>
        ))}
      </SectionBody>
      <FigureTable
        label="Generations"
        items={generations}
        columns={generations.some(({ tokens }) => tokens) ? [...COLUMNS, TOKENS] : COLUMNS}
      />
    </Section>
  );
}
