"use client";

import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { useActionDialog } from "@/components/data/action-dialog";
import { useLive } from "@/components/data/use-live";
import { Button } from "@/components/ui/button";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { confirmResume } from "./confirmations";

function LatchesToClear({ accounts }: { accounts: string[] }): ReactNode {
  if (accounts.length === 0) return <Notice>No drawdown latch is set, so none will be cleared.</Notice>;
  return (
    <Notice tone="warn">
      This clears the drawdown latch of {accounts.join(", ")}. Drawdown then counts from the equity that is left.
    </Notice>
  );
}

/** It reads once, as it opens, and lifts no more than that showed. */
export function ResumeAll(): ReactNode {
  const stops = useLive("readStops", {}, { enabled: false });
  const latches = useLive("listDrawdownLatches", {}, { enabled: false });
  const [dialog, ask] = useActionDialog();
  async function open(): Promise<void> {
    const [shown, latched] = [await stops.refetch(), await latches.refetch()];
    if (!shown.isSuccess || !latched.isSuccess) return;
    ask({ ...confirmResume({}, shown.data, <LatchesToClear accounts={latched.data} />), confirm: "Resume all" });
  }
  return (
    <>
      <ErrorNotice error={stops.error ?? latches.error} lead="The halts could not be read:" />
      <Button onClick={open} aria-busy={stops.isFetching || latches.isFetching}>
        <Play /> Resume all
      </Button>
      {dialog}
    </>
  );
}
