"use client";

import { OctagonX } from "lucide-react";
import type { ReactNode } from "react";
import { NoteField, useActionDialog } from "@/components/data/action-dialog";
import { useViewer } from "@/components/data/viewer-context";
import { Button } from "@/components/ui/button";
import { formatCount } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { can } from "@/lib/core/actor";
import { HALT_EFFECTS } from "./wording";

/** It reads nothing first, so that no slow query stands between an operator and a halt. */
export function HaltAll({ className }: { className?: string }): ReactNode {
  const { actor, workspace } = useViewer();
  const [dialog, ask] = useActionDialog();
  if (!can(actor, "operate")) return null;
  const demo = workspace !== "own";
  const label = demo ? "Halt demo" : "Halt all";
  const open = (): void =>
    ask({
      title: demo ? "Halt the demo's accounts" : actor.accounts ? "Halt all of your accounts" : "Halt all accounts",
      description: HALT_EFFECTS.full,
      body: (
        <>
          {demo && <Notice tone="warn">Your own accounts keep trading. To halt them, leave the demo first.</Notice>}
          <NoteField />
        </>
      ),
      confirm: label,
      danger: true,
      action: "halt",
      input: ({ note }) => ({ level: "full", note }),
      result: ({ accounts: { length } }) =>
        `${formatCount(length)} ${demo ? "demo " : ""}${length === 1 ? "account is" : "accounts are"} halted. Resume from the Accounts page.`,
    });
  return (
    <>
      <Button className={className} onClick={open}>
        <OctagonX className="text-bad" />
        {label}
      </Button>
      {dialog}
    </>
  );
}
