import type { ReactNode } from "react";
import { kindOf, StandingBadge } from "@/components/memory/badges";
import { itemHref } from "@/components/memory/params";
import { Badge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import { EXCLUSIONS, STANDINGS } from "@/lib/core/memory/wording";
import type { Retrieval, TracedCandidate, TraceMemory } from "@/lib/features/memory/browse/trace-memory";

function Reasons({ candidate: { standing, codes, item } }: { candidate: TracedCandidate }): ReactNode {
  if (standing === "contextOnly") return <p className="text-muted">{STANDINGS.contextOnly.meaning}</p>;
  if (standing === "excluded" && codes.length === 0)
    return <p className="text-muted">This account had no memory item with this id.</p>;
  return codes.map((code) => (
    <p key={code}>
      <span className="font-medium">{EXCLUSIONS[code].label}.</span>{" "}
      <span className="text-muted">{EXCLUSIONS[code].meaning}</span>{" "}
      {code === "superseded" && item?.successorSeq && (
        <TextLink href={itemHref(item.successorSeq)}>See {item.successorId}</TextLink>
      )}
    </p>
  ));
}

function MemoryCandidates({ label, candidates }: { label: string; candidates: TracedCandidate[] }): ReactNode {
  return (
    <ul aria-label={label} className="divide-y">
      {candidates.map((candidate) => {
        const { id, item, standing, used } = candidate;
        return (
          <li key={item?.seq ?? `id:${id}`} className="wrap-anywhere grid gap-x-6 gap-y-1.5 px-3 py-2 md:grid-cols-[3fr_2fr]">
            <div className="flex min-w-0 flex-col gap-0.5">
              {item ? (
                <>
                  <TextLink href={itemHref(item.seq)} className="self-start font-medium">
                    {id}
                  </TextLink>
                  <p>{item.excerpt}</p>
                  <p className="text-muted text-xs">
                    {kindOf(item)} · {item.source} · <Time value={item.observedAt} />
                  </p>
                </>
              ) : (
                <>
                  <span className="font-medium">{id}</span>
                  {candidate.outcome && <p>{candidate.outcome}</p>}
                </>
              )}
            </div>
            <div className="flex min-w-0 flex-col gap-1 text-xs">
              <div className="flex gap-1.5">
                <StandingBadge standing={standing} />
                {used && <Badge tone={standing === "excluded" ? "warn" : "info"}>Used</Badge>}
              </div>
              <Reasons candidate={candidate} />
            </div>
          </li>
        );
      })}
    </ul>
  );
}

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
          <TextLink href={`/memory/evaluation?${new URLSearchParams({ decision: decisionId })}`}>
            Build an evaluation from this decision
          </TextLink>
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
