import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { wordsOf } from "@/components/ui/format";
import type { Tone } from "@/components/ui/tone";
import type { RunStatus } from "@/lib/features/research/runs/run";

// A run that is done may have found nothing, so it is not green.
const TONES: Record<RunStatus, Tone> = {
  running: "info",
  done: "neutral",
  failed: "bad",
  cancelled: "neutral",
  interrupted: "warn",
};

export function RunStatusBadge({ status }: { status: RunStatus }): ReactNode {
  return <Badge tone={TONES[status]}>{wordsOf(status)}</Badge>;
}
