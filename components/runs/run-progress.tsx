"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useTransition } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { SectionBody } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/notice";
import type { JobProgress } from "@/lib/features/jobs/run-job";

const PAUSE_MS = 700;

export function RefreshWhileRunning(): ReactNode {
  const router = useRouter();
  const [refreshing, startRefresh] = useTransition();
  useEffect(() => {
    if (refreshing) return;
    const timer = setInterval(() => startRefresh(() => router.refresh()), PAUSE_MS);
    return () => clearInterval(timer);
  }, [router, refreshing]);
  return null;
}

interface RunProgressProps {
  id: string;
  progress: JobProgress | null;
  cancel: "cancelEvaluation" | "cancelResearchRun";
}

export function RunProgress({ id, progress, cancel }: RunProgressProps): ReactNode {
  const { mutate, isPending, error } = useAction(cancel);
  const percent = progress?.total ? Math.round((100 * progress.done) / progress.total) : 0;
  return (
    <SectionBody className="flex flex-col gap-2">
      <div className="flex items-center gap-3">
        <div role="progressbar" aria-label="Progress" aria-valuenow={percent} className="h-1.5 grow rounded-full bg-hover">
          <div className="h-full rounded-full bg-info transition-[width]" style={{ width: `${percent}%` }} />
        </div>
        <span className="text-muted tabular-nums">{progress ? `${progress.done} of ${progress.total}` : "Starting"}</span>
        <Button size="sm" disabled={isPending} onClick={() => mutate({ id })}>
          Cancel
        </Button>
      </div>
      <p className="text-muted text-xs">The run goes on if you leave this page.</p>
      <ErrorNotice error={error} />
    </SectionBody>
  );
}
