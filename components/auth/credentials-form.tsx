"use client";

import { type ReactNode, useActionState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";

export interface CredentialsState {
  email: string;
  error: string | null;
}

interface CredentialsFormProps {
  action(previous: CredentialsState, form: FormData): Promise<CredentialsState>;
  hidden: Record<string, string>;
  submitLabel: string;
  /** Given when the user is already known. */
  email?: string;
  /** Given when the password is being chosen rather than recalled. */
  minPasswordLength?: number;
}

export function CredentialsForm({ action, hidden, submitLabel, email, minPasswordLength }: CredentialsFormProps): ReactNode {
  const [state, submit, pending] = useActionState(action, { email: "", error: null });
  return (
    <form action={submit} className="flex flex-col gap-4">
      {Object.entries(hidden).map(([name, value]) => (
        <input key={name} type="hidden" name={name} value={value} />
      ))}
      <Field label="Email">
        <Input
          name="email"
          type="email"
          autoComplete="username"
          defaultValue={email ?? state.email}
          readOnly={Boolean(email)}
          required
          autoFocus={!email}
        />
      </Field>
      <Field label="Password" hint={minPasswordLength && `At least ${minPasswordLength} characters.`}>
        <Input
          name="password"
          type="password"
          autoComplete={minPasswordLength ? "new-password" : "current-password"}
          minLength={minPasswordLength}
          autoFocus={Boolean(email)}
          required
        />
      </Field>
      {state.error && <Notice tone="bad">{state.error}</Notice>}
      <Button type="submit" variant="primary" disabled={pending}>
        {submitLabel}
      </Button>
    </form>
  );
}
