"use client";

import { type ReactNode, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer-context";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { can } from "@/lib/core/actor";
import type { HoldCard } from "@/lib/features/decisions/holds";
import { answerHoldAction } from "./actions";

/** Not a form element, so that Enter in the note answers nothing. A refusal stays in view after the hold has ended. */
export function AnswerForm({ hold: { id, account, fingerprint, status } }: { hold: HoldCard }): ReactNode {
  const { actor } = useViewer();
  const [note, setNote] = useState("");
  const { mutate, error, isPending, isSuccess } = useAction(answerHoldAction);
  const waiting = status === "waiting";
  if (!waiting && !error) return null;
  if (!can(actor, "operate", account))
    return <p className="border-line border-t p-4 text-muted">Only an operator or an admin can approve or decline.</p>;

  const answer = (approve: boolean): void => mutate({ id, fingerprint, approve, note: note.trim() || undefined });
  const busy = isPending || isSuccess;
  return (
    <div className="flex flex-col gap-3 border-line border-t p-4">
      {waiting && (
        <>
          <Field label="Note (optional)">
            <Input value={note} maxLength={2000} onChange={(event) => setNote(event.target.value)} />
          </Field>
          <div className="flex justify-end gap-3 max-sm:*:h-11 max-sm:*:flex-1">
            <Button disabled={busy} onClick={() => answer(false)}>
              Decline
            </Button>
            <Button variant="primary" disabled={busy} aria-busy={busy} onClick={() => answer(true)}>
              Approve and send
            </Button>
          </div>
        </>
      )}
      {error && <Notice tone="bad">{error.message}</Notice>}
    </div>
  );
}
