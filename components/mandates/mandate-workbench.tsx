"use client";

import Link from "next/link";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer-context";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { PaddedSection, Section } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/actor";
import { changedKeys, withChange } from "@/lib/core/mandate/diff";
import { KEYS, type Mandate, type MandateKey } from "@/lib/core/rules";
import { describeWindow } from "@/lib/core/rules/hours";
import { SYMBOL_LIMITS } from "@/lib/core/rules/per-symbol";
import type { MandateHistory } from "@/lib/features/accounts/mandate-history";
import { draftOf, type MandateDraft, readDraft, textsOf, unitOf } from "./draft";
import { DraftNotices, MandateEditor } from "./mandate-editor";
import { TrialResult } from "./trial-result";

function describeOwnLimits({ perSymbol = {} }: Mandate, other: Mandate, currency: string): string {
  const lines = Object.entries(perSymbol).flatMap(([symbol, own]) =>
    SYMBOL_LIMITS.filter((key) => own[key] !== undefined && own[key] !== other.perSymbol?.[symbol]?.[key]).map(
      (key) => `${symbol}: ${KEYS[key].label.toLowerCase()} ${own[key]} ${unitOf(key, currency)}`,
    ),
  );
  return lines.join("\n");
}

/** Of the symbols and their own limits, only those that the other side lacks. */
function describe(key: MandateKey, mandate: Mandate, other: Mandate, currency: string): string {
  if (key === "symbols") return mandate.symbols.filter((symbol) => !other.symbols.includes(symbol)).join(", ");
  if (key === "perSymbol") return describeOwnLimits(mandate, other, currency);
  if (key === "tradingHours") return mandate.tradingHours?.map(describeWindow).join("\n") ?? "any time";
  const value = mandate[key];
  if (value === undefined) return KEYS[key].kind === "prose" ? "none" : "not enforced";
  if (typeof value === "boolean") return value ? "yes" : "no";
  const text = textsOf(key, value).join(KEYS[key].parts?.joiner);
  return `${text} ${unitOf(key, currency) ?? ""}`.trim();
}

function MandateDiff({ before, after, currency }: { before: Mandate; after: Mandate; currency: string }): ReactNode {
  const keys = changedKeys(before, after);
  if (keys.length === 0) return <p className="text-muted">No changes.</p>;
  return (
    <ul className="flex flex-col gap-1.5">
      {keys.map((key) => {
        const [removed, added] = [describe(key, before, after, currency), describe(key, after, before, currency)];
        return (
          <li key={key} className="wrap-anywhere flex flex-wrap items-baseline gap-1.5 whitespace-pre-wrap tabular-nums">
            <span className="mr-auto font-medium">{KEYS[key].label}</span>
            {removed && <del className="rounded bg-bad-soft px-1.5 text-bad no-underline">− {removed}</del>}
            {added && <ins className="rounded bg-good-soft px-1.5 text-good no-underline">+ {added}</ins>}
            {!removed && !added && key === "symbols" && <span className="text-muted">reordered</span>}
            {!removed && !added && key === "perSymbol" && <span className="text-muted">no limit changes</span>}
          </li>
        );
      })}
    </ul>
  );
}

function VersionHistory({
  versions,
  current,
  currency,
  onStartFrom,
}: MandateHistory & { onStartFrom(rules: Mandate): void }): ReactNode {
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

interface WorkbenchProps {
  account: string;
  history: MandateHistory;
  suggested?: Record<string, unknown>;
}

export function MandateWorkbench({ account, history, suggested }: WorkbenchProps): ReactNode {
  const { current, currency } = history;
  // The version that the draft began from. A refresh must not move it, or a save would undo another person's.
  const [base, setBase] = useState(current);
  const [draft, setDraft] = useState(() => draftOf(current.rules, suggested));
  const [replaced, setReplaced] = useState<MandateDraft | null>(null);
  const [note, setNote] = useState("");
  const save = useAction("setMandate");
  const trial = useAction("tryMandate", { refresh: false });
  const maySave = can(useViewer().actor, "operate", account);
  const reading = useMemo(() => readDraft(draft), [draft]);
  const { mandate } = reading;
  const changed = mandate !== null && changedKeys(base.rules, mandate).length > 0;
  const unsaved = changed || mandate === null;
  const stale = current.version > base.version && !save.isPending;

  useEffect(() => {
    if (!unsaved) return;
    const warn = (event: Event): void => event.preventDefault();
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [unsaved]);

  function edit(next: MandateDraft, undoTo: MandateDraft | null = null): void {
    setDraft(next);
    setReplaced(undoTo);
    trial.reset();
    if (!save.isPending) save.reset();
  }

  function carryOver(): void {
    if (!mandate) return;
    edit(draftOf(withChange(current.rules, base.rules, mandate)));
    setBase(current);
  }

  function submit(): void {
    if (!mandate) return;
    const onSuccess = ({ version }: { version: number }): void => {
      setBase({ version, rules: mandate });
      setNote("");
      setReplaced(null);
      trial.reset();
    };
    save.mutate({ account, mandate, note: note.trim() || undefined, expectedVersion: base.version }, { onSuccess });
  }

  return (
    <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
      <MandateEditor draft={draft} reading={reading} currency={currency} onChange={(next) => edit(next)} />
      <div className="flex min-w-0 flex-col gap-4 lg:sticky lg:top-4 lg:max-h-[calc(100dvh-2rem)] lg:overflow-y-auto">
        <PaddedSection title="Draft" aside={`Compared with version ${base.version}`}>
          {mandate && <MandateDiff before={base.rules} after={mandate} currency={currency} />}
          <DraftNotices reading={reading} />
          {replaced && <Button onClick={() => edit(replaced)}>Bring back my earlier draft</Button>}
          {stale && (
            <Notice tone="warn" className="flex flex-col items-start gap-2">
              Version {current.version} was saved after this draft began. Your draft is kept, and is not saved.
              <Button size="sm" className="text-ink" disabled={!mandate} onClick={carryOver}>
                Apply my changes to version {current.version}
              </Button>
            </Notice>
          )}
          <Button disabled={!changed || stale || trial.isPending} onClick={() => trial.mutate({ account, draft: mandate })}>
            {trial.isPending ? "Judging past decisions…" : "What would this have changed?"}
          </Button>
          <ErrorNotice error={trial.error} />
          {trial.data && <TrialResult trial={trial.data} currency={currency} />}
          {maySave ? (
            <div className="flex items-end gap-2 border-t pt-3">
              <Field label="Note" className="flex-1">
                <Input value={note} placeholder="Why it changes" onChange={(event) => setNote(event.target.value)} />
              </Field>
              <Button variant="primary" disabled={!changed || stale || save.isPending} onClick={submit}>
                Save as version {base.version + 1}
              </Button>
            </div>
          ) : (
            <p className="text-muted text-xs">You can try a draft. Only an operator or an admin can save it.</p>
          )}
          {save.error && !stale && <Notice tone="bad">{save.error.message}</Notice>}
          {save.data && (
            <Notice tone="good" role="status">
              Version {save.data.version} is in force. {save.data.warnings.join(" ")}
            </Notice>
          )}
        </PaddedSection>
        <VersionHistory {...history} onStartFrom={(rules) => edit(draftOf(rules), unsaved ? (replaced ?? draft) : null)} />
      </div>
    </div>
  );
}
