import Link from "next/link";
import type { ReactNode } from "react";
import { kindOf, StandingBadge } from "@/components/memory/badges";
import { itemHref } from "@/components/memory/params";
import { Badge } from "@/components/ui/badge";
import { Time } from "@/components/ui/time";
import { EXCLUSIONS, STANDINGS } from "@/lib/core/memory/wording";
import type { TracedCandidate } from "@/lib/features/memory/browse/trace-memory";

function Reasons({ candidate: { standing, codes, item } }: { candidate: TracedCandidate }): ReactNode {
  if (standing === "contextOnly") return <p className="text-muted">{STANDINGS.contextOnly.meaning}</p>;
  if (standing === "excluded" && codes.length === 0)
    return <p className="text-muted">This account had no memory item with this id.</p>;
  return codes.map((code) => (
    <p key={code}>
      <span className="font-medium">{EXCLUSIONS[code].label}.</span>{" "}
      <span className="text-muted">{EXCLUSIONS[code].meaning}</span>{" "}
      {code === "superseded" && item?.successorSeq && (
        <Link href={itemHref(item.successorSeq)} prefetch={false} className="link">
          See {item.successorId}
        </Link>
      )}
    </p>
  ));
}

export function MemoryCandidates({ label, candidates }: { label: string; candidates: TracedCandidate[] }): ReactNode {
  return (
    <ul aria-label={label} className="divide-y">
      {candidates.map((candidate) => {
        const { id, item, standing, used } = candidate;
        return (
          <li key={item?.seq ?? `id:${id}`} className="wrap-anywhere grid gap-x-6 gap-y-1.5 px-3 py-2 md:grid-cols-[3fr_2fr]">
            <div className="flex min-w-0 flex-col gap-0.5">
              {item ? (
                <>
                  <Link href={itemHref(item.seq)} prefetch={false} className="link self-start font-medium">
                    {id}
                  </Link>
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
