"use client";

import { type FormEvent, type ReactNode, useId, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";

interface ImportTargetProps {
  accounts: string[];
  /** The account that the file was last read for. */
  account: string;
  previewed: boolean;
  storing: boolean;
  onPreview(account: string): void;
  onImport(account: string): void;
}

/** What is new depends on the account, so another account is previewed before it can be imported into. */
export function ImportTarget({ accounts, account, previewed, storing, onPreview, onImport }: ImportTargetProps): ReactNode {
  const listId = useId();
  const [typed, setTyped] = useState(account);
  const chosen = typed.trim();
  const ready = previewed && chosen === account;

  function submit(event: FormEvent): void {
    event.preventDefault();
    (ready ? onImport : onPreview)(chosen);
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-2">
      <div className="flex flex-wrap items-end gap-3">
        <Field label="Account" className="w-64">
          <Input
            value={typed}
            list={listId}
            maxLength={64}
            disabled={storing}
            onChange={(event) => setTyped(event.target.value)}
          />
        </Field>
        <datalist id={listId}>
          {accounts.map((id) => (
            <option key={id} value={id} />
          ))}
        </datalist>
        <Button type="submit" variant={ready ? "primary" : "secondary"} disabled={storing} aria-busy={storing}>
          {storing ? "Importing…" : ready ? "Import" : "Preview again"}
        </Button>
      </div>
      <p className="text-muted text-xs">
        {accounts.includes(chosen)
          ? "This account exists. Only what it lacks is added."
          : "A new account is opened to hold the history. It sends no orders."}{" "}
        An import cannot be taken out of the log again.
      </p>
    </form>
  );
}
