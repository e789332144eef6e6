"use client";

import { type ReactNode, useRef, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Textarea } from "@/components/ui/field";
import { ErrorNotice } from "@/components/ui/notice";
import type { ActionName, ActionValue } from "@/lib/doors/operations";

/** One thing that a person is asked to confirm. */
export interface Confirmation<Name extends ActionName = ActionName> {
  title: string;
  description: string;
  /** Named controls, and whatever else the person should see first. */
  body?: ReactNode;
  confirm: string;
  danger?: boolean;
  action: Name;
  /** From the controls that were filled in. */
  input(fields: Record<string, string>): unknown;
  /** Left out, or where it gives null, the dialog closes on success. */
  result?(value: ActionValue<Name>): ReactNode;
}

export type Ask = <Name extends ActionName>(confirmation: Confirmation<Name>) => void;

export function NoteField(): ReactNode {
  return (
    <Field label="Note" hint="Optional. It goes into the log with your name.">
      <Textarea name="note" rows={2} maxLength={2000} />
    </Field>
  );
}

function filledIn(form: HTMLFormElement): Record<string, string> {
  return Object.fromEntries(
    [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]).filter(([, value]) => value),
  );
}

function ActionDialog({ confirmation, close }: { confirmation: Confirmation; close(): void }): ReactNode {
  const { title, description, body, confirm, danger, action, input, result } = confirmation;
  const { mutate, data, error, isPending, isSuccess } = useAction(action);
  const outcome = isSuccess ? (result?.(data) ?? null) : null;
  const done = outcome !== null;
  return (
    <Dialog open onOpenChange={close} title={title} description={done ? undefined : description}>
      {done ? (
        <>
          <div role="status">{outcome}</div>
          <Button autoFocus className="self-end" onClick={close}>
            Done
          </Button>
        </>
      ) : (
        <form
          className="flex flex-col gap-3"
          onSubmit={(event) => {
            event.preventDefault();
            mutate(input(filledIn(event.currentTarget)), { onSuccess: (value) => (result?.(value) ?? null) === null && close() });
          }}
        >
          {body}
          <ErrorNotice error={error} />
          <div className="flex justify-end gap-2">
            <Button onClick={close}>Back</Button>
            <Button type="submit" variant={danger ? "danger" : "primary"} disabled={isPending} aria-busy={isPending}>
              {confirm}
            </Button>
          </div>
        </form>
      )}
    </Dialog>
  );
}

/** The dialog keeps what it was opened with, and outlives the row that opened it, whatever live data does meanwhile. */
export function useActionDialog(): [dialog: ReactNode, ask: Ask] {
  const [confirmation, setConfirmation] = useState<Confirmation | null>(null);
  const opener = useRef<Element | null>(null);
  function close(): void {
    setConfirmation(null);
    requestAnimationFrame(() => opener.current instanceof HTMLElement && opener.current.focus());
  }
  const ask: Ask = (next) => {
    opener.current = document.activeElement;
    setConfirmation(next);
  };
  return [confirmation && <ActionDialog confirmation={confirmation} close={close} />, ask];
}
