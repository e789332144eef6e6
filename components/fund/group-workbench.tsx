"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useMemo, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer-context";
import { useUnsavedWarning } from "@/components/mandates/use-unsaved-warning";
import { Button } from "@/components/ui/button";
import { PaddedSection } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { can } from "@/lib/core/actor";
import { newGroupNameSchema } from "@/lib/core/names";
import type { TradingAccount } from "@/lib/features/fund/read-fund";
import type { GroupHistory } from "@/lib/features/fund/read-group";
import { groupHref } from "./fund-params";
import { changesBetween, draftOf, type GroupDraft, NO_TERMS, readDraft, withChange } from "./group-draft";
import { ChangeList, VersionHistory } from "./group-history";
import { GroupTrialResult } from "./group-trial";
import { LimitsForm } from "./limits-form";
import { MemberPicker } from "./member-picker";

interface WorkbenchProps {
  candidates: TradingAccount[];
  /** Left out for a new group. */
  saved?: { name: string; history: GroupHistory };
}

const UNSAVED = { ...NO_TERMS, version: 0 };

export function GroupWorkbench({ candidates, saved }: WorkbenchProps): ReactNode {
  const current = saved?.history.current ?? UNSAVED;
  // The version that the draft began from. A refresh must not move it under a draft, or a save would undo another person's.
  const [base, setBase] = useState(current);
  const [draft, setDraft] = useState(() => draftOf(current));
  const [replaced, setReplaced] = useState<GroupDraft | null>(null);
  const [name, setName] = useState(saved?.name ?? "");
  const [note, setNote] = useState("");
  const router = useRouter();
  const save = useAction("setGroup");
  const trial = useAction("tryGroup", { refresh: false });
  const maySave = can(useViewer().actor, "operate");

  const { terms, problems } = useMemo(() => readDraft(draft), [draft]);
  const currency = saved?.history.currency ?? candidates.find(({ id }) => id === draft.accounts[0])?.currency ?? "";
  const changes = terms ? changesBetween(base, terms, currency) : [];
  const unsaved = changes.length > 0 || terms === null;
  const stale = current.version > base.version && !save.isPending;
  const canTry = changes.length > 0 && !stale && (saved !== undefined || draft.accounts.length > 0);
  const nameProblem = saved ? undefined : newGroupNameSchema.safeParse(name.trim()).error?.issues[0]?.message;
  useUnsavedWarning(unsaved);

  // With nothing to lose, the form follows a newer version, such as one that took a member out.
  if (stale && !unsaved) {
    setBase(current);
    setDraft(draftOf(current));
  }

  function edit(next: GroupDraft, undoTo: GroupDraft | null = null): void {
    setDraft(next);
    setReplaced(undoTo);
    trial.reset();
    if (!save.isPending) save.reset();
  }

  function carryOver(): void {
    if (!terms) return;
    edit(withChange(current, base, terms));
    setBase(current);
  }

  function submit(): void {
    if (!terms) return;
    const group = name.trim();
    const onSuccess = ({ version }: { version: number }): void => {
      setBase({ ...terms, version });
      setNote("");
      setReplaced(null);
      trial.reset();
      if (!saved) router.push(groupHref(group));
    };
    save.mutate({ group, ...terms, note: note.trim() || undefined, expectedVersion: base.version }, { onSuccess });
  }

  return (
    <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
      <div className="flex min-w-0 flex-col gap-4">
        {!saved && (
          <Field
            label="Name"
            hint="Letters, digits, dots, dashes or underscores. It cannot be changed later."
            error={name && nameProblem && `The name ${nameProblem.replace(/^expected/, "may have")}.`}
          >
            <Input
              autoComplete="off"
              value={name}
              aria-invalid={Boolean(name && nameProblem)}
              onChange={(event) => setName(event.target.value)}
            />
          </Field>
        )}
        <MemberPicker
          candidates={candidates}
          saved={base.accounts}
          chosen={draft.accounts}
          onChange={(accounts) => edit({ ...draft, accounts })}
        />
        <LimitsForm draft={draft} problems={problems} currency={currency} onChange={(next) => edit(next)} />
      </div>
      <div className="flex min-w-0 flex-col gap-4 lg:sticky lg:top-4 lg:max-h-[calc(100dvh-2rem)] lg:overflow-y-auto">
        <PaddedSection title="Draft" aside={saved && `Compared with version ${base.version}`}>
          {terms ? (
            <ChangeList changes={changes} />
          ) : (
            <Notice tone="warn">Correct the limits first. {problems[0]?.message}</Notice>
          )}
          {!saved && (!name || draft.accounts.length === 0) && (
            <p className="text-muted">A new group needs a name and at least one member.</p>
          )}
          {replaced && <Button onClick={() => edit(replaced)}>Bring back my earlier draft</Button>}
          {stale && (
            <Notice tone="warn" className="flex flex-col items-start gap-2">
              Version {current.version} was saved after this draft began. Your draft is kept, and is not saved.
              <Button size="sm" className="text-ink" disabled={!terms} onClick={carryOver}>
                Apply my changes to version {current.version}
              </Button>
            </Notice>
          )}
          <Button disabled={!canTry || trial.isPending} onClick={() => trial.mutate({ group: saved?.name, ...terms })}>
            {trial.isPending ? "Judging past decisions…" : "What would this have changed?"}
          </Button>
          <ErrorNotice error={trial.error} />
          {trial.data && <GroupTrialResult trial={trial.data} currency={currency} />}
          {maySave ? (
            <div className="flex items-end gap-2 border-t pt-3">
              <Field label="Note" className="flex-1">
                <Input
                  value={note}
                  placeholder={saved ? "Why it changes" : "What it is for"}
                  onChange={(event) => setNote(event.target.value)}
                />
              </Field>
              <Button variant="primary" disabled={!canTry || nameProblem !== undefined || save.isPending} onClick={submit}>
                {saved ? `Save as version ${base.version + 1}` : "Add the group"}
              </Button>
            </div>
          ) : (
            <p className="text-muted text-xs">You can try a draft. Only an operator or an admin can save it.</p>
          )}
          {!stale && <ErrorNotice error={save.error} />}
          {save.data?.version === base.version && (
            <Notice tone="good" role="status">
              Version {save.data.version} is in force. {save.data.warnings.join(" ")}
            </Notice>
          )}
        </PaddedSection>
        {saved && (
          <VersionHistory
            history={saved.history}
            onStartFrom={(from) => edit(draftOf(from), unsaved ? (replaced ?? draft) : null)}
          />
        )}
      </div>
    </div>
  );
}
