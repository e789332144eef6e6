"use client";

import type { ReactNode } from "react";
import { FormDialog } from "@/components/data/action-form";
import { Button } from "@/components/ui/button";
import { Field, Input, Select } from "@/components/ui/field";

type Choices = [value: string, label: string][];

export function AddWebhook({ formats, kinds }: { formats: Choices; kinds: Choices }): ReactNode {
  return (
    <FormDialog
      title="Add a webhook"
      trigger={
        <Button variant="primary" size="sm">
          Add a webhook
        </Button>
      }
      action="addWebhook"
      inputOf={(form) => ({ ...Object.fromEntries(form), kinds: form.getAll("kinds") })}
      submitLabel="Save webhook"
    >
      <Field label="Name">
        <Input name="name" required maxLength={60} />
      </Field>
      <Field label="Format">
        <Select name="format">
          {formats.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="URL" hint="It is a secret, and is not shown again. For ntfy, end it with the topic.">
        <Input name="url" type="url" required autoComplete="off" placeholder="https://" />
      </Field>
      <fieldset className="grid grid-cols-2 gap-x-4">
        <legend className="mb-1 font-medium">Notify of</legend>
        {kinds.map(([value, label]) => (
          <label key={value} className="flex h-7 items-center gap-2">
            <input type="checkbox" name="kinds" value={value} defaultChecked className="accent-accent" />
            {label}
          </label>
        ))}
      </fieldset>
    </FormDialog>
  );
}
