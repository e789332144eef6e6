"use client";

import type { ReactNode } from "react";
import { useActionDialog } from "@/components/data/action-dialog";
import { useLive } from "@/components/data/use-live";
import { useViewer } from "@/components/data/viewer-context";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { ErrorNotice } from "@/components/ui/notice";
import { can } from "@/lib/core/actor";
import { ClosingProgress } from "./closing";
import { closes } from "./confirmations";
import { HaltButtons } from "./halt-buttons";

/** Pause, Halt, Flatten and Resume for a group. It shows nothing to someone who may not use them. */
export function GroupControls({ group }: { group: string }): ReactNode {
  const operates = can(useViewer().actor, "operate");
  const { data, error, isPlaceholderData } = useLive("readGroupStops", { group }, { everyMs: 2000, enabled: operates });
  const [dialog, ask] = useActionDialog();
  if (!operates) return null;
  if (!data || isPlaceholderData) return <ErrorNotice error={error} lead="The group's halt could not be read:" />;
  if (!data.hasEveryMember) return null;
  const isClosing = data.stops.some(closes);
  return (
    <div className="flex flex-wrap gap-2">
      {isClosing && (
        <Dialog title={`Closing in the group ${group}`} trigger={<Button>What is left</Button>}>
          <ClosingProgress scope={{ group }} />
        </Dialog>
      )}
      <HaltButtons scope={{ group }} shown={data} ask={ask} />
      {dialog}
    </div>
  );
}
