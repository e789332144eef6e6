import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { DataTable } from "@/components/ui/data-table";
import { wordsOf } from "@/components/ui/format";
import type { EvolutionResult, Finalist } from "@/lib/features/research/evolution/types";
import { EquityCurves } from "./equity-curves";
import { count, figure, probability } from "./figures";
import { PERFORMANCE_COLUMNS } from "./performance-columns";
import { Rule } from "./rule";
import { Period } from "./run-facts";
import { SEGMENTS, segmentCurves } from "./segment-curves";

function Verdict({ verdict }: Pick<Finalist, "verdict">): ReactNode {
  return <Badge tone={verdict === "graduated" ? "good" : "neutral"}>{wordsOf(verdict)}</Badge>;
}

function FinalistDetail({ finalist, segments }: { finalist: Finalist; segments: EvolutionResult["segments"] }): ReactNode {
  const tested = SEGMENTS.flatMap(({ key, name }) => {
    const performance = finalist[key];
    return performance ? [{ name, performance, segment: segments[key] }] : [];
  });
  return (
    <Section title="Equity curve" aside="After costs, on a fixed stake">
      <SectionBody className="flex flex-col gap-3 border-b">
        <p className="wrap-anywhere">
          <span className="font-medium">{finalist.candidate.name}</span> <Verdict verdict={finalist.verdict} />{" "}
          <span className="text-muted">{finalist.detail}</span>
        </p>
        <Rule candidate={finalist.candidate} />
        <EquityCurves curves={segmentCurves(finalist.equity, segments)} />
      </SectionBody>
      <DataTable
        label="In sample against out of sample"
        className="whitespace-nowrap"
        items={tested}
        columns={[
          { head: "Bars", cell: ({ name }) => name },
          ...PERFORMANCE_COLUMNS,
          { head: "Period", numeric: true, cell: ({ segment }) => <Period {...segment} /> },
        ]}
      />
    </Section>
  );
}

export function Finalists({ result, chosen }: { result: EvolutionResult; chosen?: string }): ReactNode {
  const shown = result.finalists.find(({ id }) => id === chosen) ?? result.graduated[0] ?? result.finalists[0];
  if (!shown) {
    return (
      <Section title="Finalists">
        <SectionBody className="text-muted">No candidate came through the search. The graveyard says why.</SectionBody>
      </Section>
    );
  }
  const link = ({ id, candidate }: Finalist): ReactNode => (
    <Link
      href={`?${new URLSearchParams({ candidate: id })}`}
      scroll={false}
      prefetch={false}
      title={candidate.name}
      aria-current={id === shown.id}
      className="block max-w-96 truncate hover:underline aria-[current=true]:font-semibold"
    >
      {candidate.name}
    </Link>
  );
  return (
    <>
      <FinalistDetail finalist={shown} segments={result.segments} />
      <Section
        title="Finalists"
        aside={`Deflated Sharpe: the probability of beating the luckiest of ${count(result.totalTrials)} trials`}
      >
        <DataTable
          label="Finalists"
          className="whitespace-nowrap"
          items={result.finalists}
          columns={[
            { head: "Candidate", cell: link },
            { head: "Verdict", cell: ({ verdict }) => <Verdict verdict={verdict} /> },
            { head: "Sharpe in sample", numeric: true, cell: ({ inSample }) => figure(inSample.sharpe) },
            { head: "Out of sample", numeric: true, cell: ({ outOfSample }) => figure(outOfSample?.sharpe) },
            { head: "Holdout", numeric: true, cell: ({ holdout }) => figure(holdout?.sharpe) },
            { head: "Deflated Sharpe", numeric: true, cell: ({ deflatedSharpe }) => probability(deflatedSharpe) },
          ]}
        />
      </Section>
    </>
  );
}
