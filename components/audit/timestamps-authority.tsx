"use client";

import { type ReactNode, useState } from "react";
import type { ServerAction } from "@/components/data/action-types";
import { ActionForm } from "@/components/settings/action-form";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input, Textarea } from "@/components/ui/field";

export function AuthorityDialog({ action }: { action: ServerAction<void> }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Dialog
      title="Use another authority"
      description="Any RFC 3161 authority that needs no sign-in."
      open={open}
      onOpenChange={setOpen}
      trigger={<Button size="sm">Use another authority</Button>}
    >
      <ActionForm
        action={action}
        inputOf={(form) => ({ use: "own", url: form.get("url"), certificates: form.get("certificates") })}
        submitLabel="Use this authority"
        onDone={() => setOpen(false)}
      >
        <Field label="URL" hint="It is written in the log, so it must hold no secret.">
          <Input name="url" type="url" required maxLength={500} />
        </Field>
        <Field label="Root certificate" hint="As PEM. A token is kept only if its signature leads to this certificate.">
          <Textarea name="certificates" required rows={6} spellCheck={false} className="font-mono text-xs" />
        </Field>
      </ActionForm>
    </Dialog>
  );
}
