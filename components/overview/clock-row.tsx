"use client";

import clsx from "clsx";
import { ClockAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer-context";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { TONE_CLASSES } from "@/components/ui/tone";
import { can } from "@/lib/core/actor";
import type { ClockWarning } from "@/lib/features/clock";

export function ClockRow({ warning: { jumpSeq, title, advice, now } }: { warning: ClockWarning }): ReactNode {
  const { actor } = useViewer();
  const { mutate, error, isPending } = useAction("confirmClock");
  return (
    <div className="flex gap-3 border-b px-3 py-2 last:border-b-0">
      <span className={clsx("grid size-6 shrink-0 place-items-center rounded-md", TONE_CLASSES.warn)}>
        <ClockAlert className="size-3.5" />
      </span>
      <div className="min-w-0 flex-1 space-y-2">
        <p className="wrap-anywhere">
          <span className="mr-1 font-medium">{title}</span> <span className="block max-w-3xl text-muted">{advice}</span>
        </p>
        <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
          <span>
            The server's clock says <Time value={now} />
          </span>
          {can(actor, "operate") && actor.accounts === null && (
            <Button size="sm" disabled={isPending} onClick={() => mutate({ jumpSeq })}>
              The clock is right
            </Button>
          )}
        </div>
        <ErrorNotice error={error} />
      </div>
    </div>
  );
}
