"use client";

import type { ReactNode } from "react";
import { FormDialog } from "@/components/data/action-form";
import { Button } from "@/components/ui/button";

interface RevokeButtonProps {
  id: string;
  thing: "key" | "session";
  name: string;
  /** What revoking does. */
  children: ReactNode;
}

export function RevokeButton({ id, thing, name, children }: RevokeButtonProps): ReactNode {
  return (
    <FormDialog
      title={`Revoke this ${thing}?`}
      description={name}
      trigger={
        <Button variant="ghost" size="sm" aria-label={`Revoke ${name}`}>
          Revoke
        </Button>
      }
      action={thing === "key" ? "revokeKey" : "revokeSession"}
      inputOf={() => id}
      submitLabel={`Revoke ${thing}`}
      danger
    >
      <p>{children}</p>
    </FormDialog>
  );
}
