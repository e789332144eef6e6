"use client";

import type { ReactNode } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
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
export function ActionForm<Name extends ActionName>({
  action,
  inputOf,
  submitLabel,
  danger,
  onDone,
  result,
  children,
}: ActionFormProps<Name>): ReactNode {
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
      {mutation.error && <Notice tone="bad">{mutation.error.message}</Notice>}
      <Button type="submit" variant={danger ? "danger" : "primary"} disabled={mutation.isPending} className="self-end">
        {submitLabel}
      </Button>
    </form>
  );
}
