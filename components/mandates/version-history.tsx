import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import type { Mandate } from "@/lib/core/mandate/mandate";
import type { MandateHistory } from "@/lib/features/accounts/mandate-history";
import { MandateDiff } from "./mandate-diff";

export function VersionHistory({
  history: { versions, current, currency },
  onStartFrom,
}: {
  history: MandateHistory;
  onStartFrom(rules: Mandate): void;
}): ReactNode {
  const oldest = versions.at(-1)?.version ?? 1;
  const pages = (
    <>
      {versions[0]?.version !== current.version && (
        <Link href="?" scroll={false} className="underline">
          Newest
        </Link>
      )}
      {oldest > 1 && (
        <Link href={`?before=${oldest}`} scroll={false} className="underline">
          Older
        </Link>
      )}
    </>
  );
  return (
    <Section title="History" aside={pages}>
      <ol className="divide-y">
        {versions.map(({ version, at, author, note, rules, previous }) => (
          <li key={version} className="flex flex-col gap-2 p-3">
            <div className="flex flex-wrap items-center gap-2">
              <h3 className="font-semibold">Version {version}</h3>
              {version === current.version && <Badge tone="good">In force</Badge>}
              <Button size="sm" variant="ghost" className="ml-auto" onClick={() => onStartFrom(rules)}>
                Start from this version
              </Button>
            </div>
            <p className="wrap-anywhere text-muted text-xs">
              {author} · <Time value={at} />
            </p>
            {note && <p className="wrap-anywhere whitespace-pre-wrap">{note}</p>}
            {previous ? (
              <MandateDiff before={previous} after={rules} currency={currency} />
            ) : (
              <p className="text-muted">The account opened with this mandate.</p>
            )}
          </li>
        ))}
      </ol>
    </Section>
  );
}
