import Link from "next/link";
import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import type { Retrieval, TracedCandidate, TraceMemory } from "@/lib/features/memory/browse/trace-memory";
import { MemoryCandidates } from "./candidates";

function titleOf({ via, query, agent, parentRequest }: Retrieval): string {
  if (via === "claims") return `Handed in by ${agent} for request ${parentRequest}`;
  return `${via === "snapshot" ? "Retrieved with the snapshot" : `Recalled by ${agent}`}${query ? ` for “${query}”` : ""}`;
}

function Group({ title, at, candidates }: { title: string; at?: string; candidates: TracedCandidate[] }): ReactNode {
  return (
    <div className="border-b last:border-b-0">
      <div className="flex flex-wrap justify-between gap-x-3 border-b bg-panel px-3 py-1.5 text-muted text-xs">
        <h3 className="wrap-anywhere font-medium">{title}</h3>
        {at && <Time value={at} />}
      </div>
      {candidates.length > 0 ? (
        <MemoryCandidates label={title} candidates={candidates} />
      ) : (
        <p className="px-3 py-2 text-muted">There was nothing.</p>
      )}
    </div>
  );
}

const groupOf = (retrieval: Retrieval): ReactNode => (
  <Group key={retrieval.seq} title={titleOf(retrieval)} at={retrieval.at} candidates={retrieval.candidates} />
);

/** An item that came up several times counts once. */
function countOf(retrievals: Retrieval[], holds: (candidate: TracedCandidate) => boolean = () => true): number {
  return new Set(retrievals.flatMap(({ candidates }) => candidates.filter(holds).map(({ item, id }) => item?.seq ?? id))).size;
}

function tally(retrievals: Retrieval[], arrived: string): string {
  const eligible = countOf(retrievals, ({ standing }) => standing === "eligible");
  return `${countOf(retrievals)} ${arrived} · ${eligible} eligible · ${countOf(retrievals, ({ used }) => used)} used`;
}

export function Memory({ decisionId, memory }: { decisionId: string; memory: TraceMemory }): ReactNode {
  const { retrievals, used, isCut } = memory;
  const recalls = retrievals.filter(({ via }) => via !== "claims");
  return (
    <Section title="Memory" aside={recalls.length > 0 && tally(recalls, "retrieved")}>
      {recalls.length + used.length === 0 && (
        <SectionBody className="text-muted">Nothing was retrieved, and the agent named nothing as used.</SectionBody>
      )}
      {used.length > 0 && <Group title="Named by the agent as used" candidates={used} />}
      {recalls.map(groupOf)}
      {isCut && <SectionBody className="text-muted">Earlier recalls and claims are in the log, and not shown here.</SectionBody>}
      {recalls.length > 0 && (
        <p className="px-3 py-2 text-xs print:hidden">
          <Link href={`/memory/evaluation?${new URLSearchParams({ decision: decisionId })}`} prefetch={false} className="link">
            Build an evaluation from this decision
          </Link>
        </p>
      )}
    </Section>
  );
}

export function ClaimsSection({ memory }: { memory: TraceMemory }): ReactNode {
  const deliveries = memory.retrievals.filter(({ via }) => via === "claims");
  if (deliveries.length === 0) return null;
  return (
    <Section title="Claims from subagents" aside={tally(deliveries, "handed in")}>
      {deliveries.map(groupOf)}
    </Section>
  );
}
