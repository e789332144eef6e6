"use client";

import type { ReactNode } from "react";
import { ActionForm } from "@/components/data/action-form";
import { useViewer } from "@/components/data/viewer-context";
import { Section, SectionBody } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";

export function PasswordForm({ minLength }: { minLength: number }): ReactNode {
  const { actor } = useViewer();
  return (
    <Section title="Your password">
      <SectionBody className="max-w-sm">
        <ActionForm
          action="changePassword"
          inputOf={(form) => ({ current: form.get("current"), password: form.get("password") })}
          submitLabel="Change password"
          result={() => (
            <Notice tone="good" role="status">
              Your password is changed, and your other sessions have ended.
            </Notice>
          )}
        >
          <input hidden readOnly autoComplete="username" value={actor.name} />
          <Field label="Current password">
            <Input name="current" type="password" autoComplete="current-password" required />
          </Field>
          <Field label="New password" hint={`At least ${minLength} characters. Your other sessions will end.`}>
            <Input name="password" type="password" autoComplete="new-password" minLength={minLength} required />
          </Field>
        </ActionForm>
      </SectionBody>
    </Section>
  );
}
