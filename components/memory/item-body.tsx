import { diffWordsWithSpace } from "diff";
import type { ReactNode } from "react";
import { Badge, EvidenceBadge, VerdictBadge } from "@/components/ui/badge";
import { PaddedSection, Section, SectionBody } from "@/components/ui/card";
import { Facts, KnownFacts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { PageBody } from "@/components/ui/page";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import type { ItemView } from "@/lib/features/memory/browse/params";
import type { ItemDetail } from "@/lib/features/memory/browse/read-item";
import { kindOf, StandingBadge, StateBadges } from "./badges";
import { Pager } from "./pager";
import { itemHref } from "./params";

function Provenance({ detail: { seq, hash, recorded } }: { detail: ItemDetail }): ReactNode {
  const { item, by, time, receiver } = recorded;
  const facts = {
    Source: item.source,
    "Recorded by": by,
    Observed: <Time value={item.observedAt} />,
    Recorded: <Time value={time} />,
    "Handed to": receiver && `${receiver.account}, for request ${receiver.parentRequest}`,
    [`Log event ${seq}`]: <code className="text-xs">{hash}</code>,
  };
  return (
    <PaddedSection title="Provenance">
      <Facts>
        <KnownFacts facts={facts} />
      </Facts>
    </PaddedSection>
  );
}

function Dependencies({ detail }: { detail: ItemDetail }): ReactNode {
  const { item } = detail.recorded;
  const { writerAccounts } = detail;
  const bindings = {
    Account: item.account,
    Venue: item.venue,
    Symbol: item.symbol,
    "Mandate version": item.mandateVersion,
    "Parent request": item.parentRequest,
    "Effective from": item.effectiveFrom && <Time value={item.effectiveFrom} />,
    "Effective until": item.effectiveUntil && <Time value={item.effectiveUntil} />,
    "Cash and positions of snapshot": item.snapshotId && <code className="text-xs">{item.snapshotId}</code>,
  };
  return (
    <PaddedSection title="Depends on">
      {Object.values(bindings).some(Boolean) ? (
        <Facts>
          <KnownFacts facts={bindings} />
        </Facts>
      ) : (
        <p>It is bound to nothing.</p>
      )}
      <p className="text-muted text-xs">
        {item.basis === "market"
          ? "For a market claim, only symbol, venue and time are checked."
          : "A current item is eligible for a decision only if its dependencies hold in that decision's snapshot."}
      </p>
      {writerAccounts && item.account === undefined && (
        <p className="wrap-anywhere text-muted text-xs">
          An agent key stored it. It is kept from any of your accounts whose mandate says <code>foreignMemory: exclude</code>
          {writerAccounts.length > 0 && `, except ${writerAccounts.join(", ")}`}.
        </p>
      )}
    </PaddedSection>
  );
}

/** Past this many changed words the texts have little in common, and comparing them would hold up the server. */
const MAX_EDITS = 300;

function TextDiff({ before, after }: { before: string; after: string }): ReactNode {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return (
    <p className="prose-text">
      {parts.map(({ value, added, removed }, index) => {
        const Part = added ? "ins" : removed ? "del" : "span";
        return (
          <Part
            key={index}
            className={added ? "bg-good-soft px-0.5 text-good" : removed ? "bg-bad-soft px-0.5 text-bad" : undefined}
          >
            {value}
          </Part>
        );
      })}
    </p>
  );
}

function Chain({ detail: { seq, chain, chainIsCut }, asOf }: { detail: ItemDetail; asOf?: string }): ReactNode {
  if (chain.length === 1) {
    return (
      <Section title="Supersession">
        <SectionBody className="text-muted">It replaces no item, and none replaces it.</SectionBody>
      </Section>
    );
  }
  return (
    <Section
      title="Supersession"
      aside={chainIsCut ? "The chain is longer. Open the first or last item to see more" : "Oldest first"}
    >
      <ol className="divide-y">
        {chain.map((link) => {
          const replaced = chain.find((other) => other.seq === link.supersedesSeq);
          return (
            <li key={link.seq} className="flex flex-col gap-1 px-3 py-2">
              <div className="wrap-anywhere flex flex-wrap items-center gap-x-2">
                {link.seq === seq ? (
                  <>
                    <span className="font-medium">{link.id}</span>
                    <Badge>This item</Badge>
                  </>
                ) : (
                  <TextLink href={itemHref(link.seq, { asOf })} className="font-medium">
                    {link.id}
                  </TextLink>
                )}
                <span className="text-muted text-xs">
                  {replaced && `replaces ${replaced.id} · `}
                  {link.source} · <Time value={link.recordedAt} />
                </span>
              </div>
              <TextDiff before={(replaced ?? link).text} after={link.text} />
            </li>
          );
        })}
      </ol>
    </Section>
  );
}

function Uses({ detail: { seq, uses, olderUses }, view }: { detail: ItemDetail; view: ItemView }): ReactNode {
  return (
    <Section title="Decisions that used it">
      {uses.length === 0 ? (
        <SectionBody className="text-muted">No decision names it as used.</SectionBody>
      ) : (
        <ul className="divide-y">
          {uses.map((use) => (
            <li key={use.id} className="wrap-anywhere flex flex-col gap-1 px-3 py-2">
              <TextLink href={`/decisions/${use.id}`} className="self-start">
                {use.summary}
              </TextLink>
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

export function ItemBody({ detail, view }: { detail: ItemDetail; view: ItemView }): ReactNode {
  const { recorded, lapses, retired } = detail;
  return (
    <PageBody>
      {retired && (
        <Notice tone="warn">
          Retired by {retired.by} at <Time value={retired.at} />. {retired.note}
        </Notice>
      )}
      <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-[minmax(0,1fr)_24rem]">
        <div className="flex flex-col gap-4">
          <PaddedSection title={kindOf(recorded.item)} aside={<StateBadges lapses={lapses} isClaim={!recorded.item.kind} />}>
            <blockquote className="prose-text">{recorded.item.text}</blockquote>
          </PaddedSection>
          <Chain detail={detail} asOf={view.asOf} />
          <Uses detail={detail} view={view} />
        </div>
        <div className="flex flex-col gap-4">
          <Provenance detail={detail} />
          <Dependencies detail={detail} />
        </div>
      </div>
    </PageBody>
  );
}
