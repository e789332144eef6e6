import type { ReactNode } from "react";
import { type Change, ChangeRow, VersionEntry, VersionPages } from "@/components/mandates/version-parts";
import { Section } from "@/components/ui/card";
import type { GroupHistory, GroupTerms, GroupVersion } from "@/lib/features/fund/read-group";
import { changesBetween, NO_TERMS } from "./group-draft";

export function ChangeList({ changes }: { changes: Change[] }): ReactNode {
  if (changes.length === 0) return <p className="text-muted">No changes.</p>;
  return (
    <ul className="flex flex-col gap-1.5">
      {changes.map((change) => (
        <ChangeRow key={change.label} {...change} />
      ))}
    </ul>
  );
}

function Differences({ version, terms, previous, currency }: GroupVersion & { currency: string }): ReactNode {
  if (!terms) return <p className="text-muted">It had a member that is not yours, so it is not shown.</p>;
  return (
    <>
      {!previous && version > 1 && <p className="text-muted">The version before is not shown, so this is the whole of it.</p>}
      <ChangeList changes={changesBetween(previous ?? NO_TERMS, terms, currency)} />
    </>
  );
}

export function VersionHistory({
  history,
  onStartFrom,
}: {
  history: GroupHistory;
  onStartFrom(terms: GroupTerms): void;
}): ReactNode {
  const { versions, current, currency } = history;
  return (
    <Section title="History" aside={<VersionPages versions={versions} current={current.version} />}>
      <ol className="divide-y">
        {versions.map((entry) => {
          const { version, terms } = entry;
          return (
            <VersionEntry
              key={version}
              {...entry}
              inForce={version === current.version}
              onStartFrom={terms ? () => onStartFrom(terms) : undefined}
            >
              <Differences {...entry} currency={currency} />
            </VersionEntry>
          );
        })}
      </ol>
    </Section>
  );
}
