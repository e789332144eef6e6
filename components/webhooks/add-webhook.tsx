"use client";

import { type ReactNode, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input, Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";

type Choices = [value: string, label: string][];

export function AddWebhook({ formats, kinds }: { formats: Choices; kinds: Choices }): ReactNode {
  const [open, setOpen] = useState(false);
  const { mutate, error, isPending } = useAction("addWebhook");
  return (
    <Dialog
      title="Add a webhook"
      open={open}
      onOpenChange={setOpen}
      trigger={
        <Button variant="primary" size="sm">
          Add a webhook
        </Button>
      }
    >
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          mutate({ ...Object.fromEntries(form), kinds: form.getAll("kinds") }, { onSuccess: () => setOpen(false) });
        }}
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
        {error && <Notice tone="bad">{error.message}</Notice>}
        <Button type="submit" variant="primary" disabled={isPending} className="self-end">
          Save webhook
        </Button>
      </form>
    </Dialog>
  );
}
