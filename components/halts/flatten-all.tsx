"use client";

import { ArrowDownToLine } from "lucide-react";
import type { ReactNode } from "react";
import { useActionDialog } from "@/components/data/action-dialog";
import { useViewer } from "@/components/data/viewer-context";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { can } from "@/lib/core/actor";
import { confirmFlatten } from "./confirmations";

export function FlattenAll(): ReactNode {
  const { actor, workspace } = useViewer();
  const [dialog, ask] = useActionDialog();
  if (!can(actor, "operate")) return null;
  const demo = workspace !== "own";
  const label = demo ? "Flatten demo" : "Flatten all";
  const warning = demo && (
    <Notice tone="warn">Your own accounts keep their positions. To flatten them, leave the demo first.</Notice>
  );
  const whose = demo ? "the demo's accounts" : actor.accounts ? "all of your accounts" : "all accounts";
  return (
    <>
      <Button onClick={() => ask({ ...confirmFlatten({}, warning), title: `Flatten ${whose}`, confirm: label })}>
        <ArrowDownToLine className="text-bad" />
        {label}
      </Button>
      {dialog}
    </>
  );
}
