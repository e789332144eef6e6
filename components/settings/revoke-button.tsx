"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ActionForm } from "./action-form";

interface RevokeButtonProps {
  id: string;
  thing: "key" | "session";
  name: string;
  /** What revoking does. */
  children: ReactNode;
}

export function RevokeButton({ id, thing, name, children }: RevokeButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Dialog
      title={`Revoke this ${thing}?`}
      description={name}
      open={open}
      onOpenChange={setOpen}
      trigger={
        <Button variant="ghost" size="sm" aria-label={`Revoke ${name}`}>
          Revoke
        </Button>
      }
    >
      <ActionForm
        action={thing === "key" ? "revokeKey" : "revokeSession"}
        inputOf={() => id}
        submitLabel={`Revoke ${thing}`}
        danger
        onDone={() => setOpen(false)}
      >
        <p>{children}</p>
      </ActionForm>
    </Dialog>
  );
}
