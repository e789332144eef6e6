"use client";

import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { NoteField, useActionDialog } from "@/components/data/action-dialog";
import { useLive } from "@/components/data/use-live";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { SkeletonRows } from "@/components/ui/states";

function LatchesToClear(): ReactNode {
  const { data, error, isFetchedAfterMount } = useLive("listDrawdownLatches", {}, { everyMs: 1000 });
  if (error) return <Notice tone="bad">The latches could not be read: {error.message}</Notice>;
  if (!data || !isFetchedAfterMount) return <SkeletonRows rows={1} />;
  if (data.length === 0) return <Notice>No drawdown latch is set, so none will be cleared.</Notice>;
  return (
    <Notice tone="warn">
      This clears the drawdown latch of {data.join(", ")}. Drawdown then counts from the equity that is left.
    </Notice>
  );
}

export function ResumeAll(): ReactNode {
  const [dialog, ask] = useActionDialog();
  const open = (): void =>
    ask({
      title: "Resume all accounts",
      description:
        "Lifts every pause and halt in your accounts, whoever set it. A daily loss latch stays until its trading day ends.",
      body: (
        <>
          <LatchesToClear />
          <NoteField />
        </>
      ),
      confirm: "Resume all",
      action: "resume",
      input: ({ note }) => ({ note }),
    });
  return (
    <>
      <Button onClick={open}>
        <Play /> Resume all
      </Button>
      {dialog}
    </>
  );
}
