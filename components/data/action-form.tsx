"use client";

import { type ReactNode, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Dialog, type DialogProps } from "@/components/ui/dialog";
import { ErrorNotice } from "@/components/ui/notice";
import type { ActionName, ActionValue } from "@/lib/doors/operations";

interface ActionFormProps<Name extends ActionName> {
  action: Name;
  inputOf(form: FormData): unknown;
  submitLabel: string;
  danger?: boolean;
  onDone?(): void;
  /** Takes the form's place once the action has succeeded. */
  result?(value: ActionValue<Name>): ReactNode;
  children?: ReactNode;
}

/** A form that keeps what was typed when the server refuses it. */
export function ActionForm<Name extends ActionName>(props: ActionFormProps<Name>): ReactNode {
  const { action, inputOf, submitLabel, danger, onDone, result, children } = props;
  const mutation = useAction(action);
  if (mutation.isSuccess && result) return result(mutation.data);
  return (
    <form
      // Submitted before the page's script has loaded, a GET would put a password in the address.
      method="post"
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        mutation.mutate(inputOf(new FormData(event.currentTarget)), { onSuccess: onDone });
      }}
    >
      {children}
      <ErrorNotice error={mutation.error} />
      <Button type="submit" variant={danger ? "danger" : "primary"} disabled={mutation.isPending} className="self-end">
        {submitLabel}
      </Button>
    </form>
  );
}

type FormDialogProps<Name extends ActionName> = Pick<DialogProps, "title" | "description" | "trigger"> &
  Omit<ActionFormProps<Name>, "onDone">;

/** A dialog that holds one form. It closes on success, unless there is a result to show. */
export function FormDialog<Name extends ActionName>({ title, description, trigger, ...form }: FormDialogProps<Name>): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Dialog title={title} description={description} trigger={trigger} open={open} onOpenChange={setOpen}>
      <ActionForm {...form} onDone={form.result ? undefined : () => setOpen(false)} />
    </Dialog>
  );
}
