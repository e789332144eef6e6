"use client";

import { type ReactNode, useMemo, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer-context";
import { Button } from "@/components/ui/button";
import { PaddedSection, Section } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { can } from "@/lib/core/actor";
import { changedKeys, withChange } from "@/lib/core/mandate/diff";
import { KEYS, type Mandate, type MandateKey } from "@/lib/core/rules";
import { describeWindow } from "@/lib/core/rules/hours";
import { SYMBOL_LIMITS } from "@/lib/core/rules/per-symbol";
import type { MandateHistory } from "@/lib/features/accounts/mandate-history";
import { draftOf, type MandateDraft, readDraft, textsOf, unitOf } from "./draft";
import { DraftNotices, MandateEditor } from "./mandate-editor";
import { TrialResult } from "./trial-result";
import { useUnsavedWarning } from "./use-unsaved-warning";
import { ChangeRow, VersionEntry, VersionPages } from "./version-parts";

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
          <ChangeRow key={key} label={KEYS[key].label} removed={removed} added={added}>
            {!removed && !added && key === "symbols" && <span className="text-muted">reordered</span>}
            {!removed && !added && key === "perSymbol" && <span className="text-muted">no limit changes</span>}
          </ChangeRow>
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
  return (
    <Section title="History" aside={<VersionPages versions={versions} current={current.version} />}>
      <ol className="divide-y">
        {versions.map(({ version, at, author, note, rules, previous }) => (
          <VersionEntry
            key={version}
            {...{ version, at, author, note }}
            inForce={version === current.version}
            onStartFrom={() => onStartFrom(rules)}
          >
            {previous ? (
              <MandateDiff before={previous} after={rules} currency={currency} />
            ) : (
              <p className="text-muted">The account opened with this mandate.</p>
            )}
          </VersionEntry>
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

  useUnsavedWarning(unsaved);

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
          {trial.data && (
            <TrialResult trial={trial.data} currency={currency} whenNone="This account has no decisions to judge again yet.">
              Your changes are applied to the mandate that each decision had, on its own recorded state, before any approval.
              Later states stay as they were: a flip moves no position, and the agent does not choose again. A changed loss limit
              sees the loss at each decision, not a dip between two. Trading days keep their recorded start.
            </TrialResult>
          )}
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
