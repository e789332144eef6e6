import Link from "next/link";
import type { ReactNode } from "react";
import { EvidenceBadge, VerdictBadge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import type { ItemView } from "@/lib/features/memory/browse/params";
import type { ItemDetail } from "@/lib/features/memory/browse/read-item";
import { StandingBadge } from "./badges";
import { Pager } from "./pager";
import { itemHref } from "./params";

export function Uses({ detail: { seq, uses, olderUses }, view }: { detail: ItemDetail; view: ItemView }): ReactNode {
  return (
    <Section title="Decisions that used it">
      {uses.length === 0 ? (
        <SectionBody className="text-muted">No decision names it as used.</SectionBody>
      ) : (
        <ul className="divide-y">
          {uses.map((use) => (
            <li key={use.id} className="wrap-anywhere flex flex-col gap-1 px-3 py-2">
              <Link href={`/decisions/${use.id}`} prefetch={false} className="link self-start">
                {use.summary}
              </Link>
              <div className="flex flex-wrap items-center gap-2 text-muted text-xs">
                <VerdictBadge verdict={use.verdict} />
                <EvidenceBadge level={use.evidence} />
                <span className="grow">
                  {use.account} · {use.agent} · <Time value={use.at} />
                </span>
                <span>
                  The item was <StandingBadge standing={use.standing} />
                </span>
              </div>
            </li>
          ))}
        </ul>
      )}
      <Pager before={view.before} older={olderUses} hrefOf={(before) => itemHref(seq, { asOf: view.asOf, before })} />
    </Section>
  );
}
