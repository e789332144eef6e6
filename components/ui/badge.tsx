import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import type { HoldStatus } from "@/lib/core/messages/decisions";
import type { EvidenceLevel } from "@/lib/core/names";
import type { OrderStatus } from "@/lib/core/order";
import type { Verdict } from "@/lib/core/verdict";
import { wordsOf } from "./format";
import { HOLD_TONES, ORDER_TONES, TONE_CLASSES, type Tone, VERDICT_TONES } from "./tone";

const SHAPE = "inline-flex h-5 shrink-0 items-center gap-1.5 whitespace-nowrap rounded px-1.5 align-middle font-medium text-xs";

export function Badge({ tone = "neutral", className, ...props }: ComponentProps<"span"> & { tone?: Tone }): ReactNode {
  return <span className={clsx(SHAPE, TONE_CLASSES[tone], className)} {...props} />;
}

export function VerdictBadge({ verdict }: { verdict: Verdict }): ReactNode {
  return (
    <Badge tone={VERDICT_TONES[verdict]}>
      <span className="size-1.5 rounded-full bg-current" />
      {wordsOf(verdict)}
    </Badge>
  );
}

export function OrderBadge({ status }: { status: OrderStatus }): ReactNode {
  return <Badge tone={ORDER_TONES[status]}>{wordsOf(status)}</Badge>;
}

export function HoldBadge({ status }: { status: HoldStatus }): ReactNode {
  return <Badge tone={HOLD_TONES[status]}>{status === "waiting" ? "Awaiting approval" : `Hold ${status}`}</Badge>;
}

const EVIDENCE_MEANINGS: Record<EvidenceLevel, string> = {
  simulation: "Scripted agents and invented prices",
  replay: "A past history judged afterwards; nothing was sent",
  paper: "Sent to a venue that trades no real money",
  shadow: "Judged on real state, and never sent",
  live: "Real money",
};

export function EvidenceBadge({ level }: { level: EvidenceLevel }): ReactNode {
  return (
    <span title={EVIDENCE_MEANINGS[level]} className={clsx(SHAPE, level === "live" ? "bg-ink text-canvas" : "border text-muted")}>
      {wordsOf(level)}
    </span>
  );
}
