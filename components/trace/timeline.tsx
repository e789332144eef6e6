import clsx from "clsx";
import {
  ArrowDownToLine,
  Camera,
  CheckCheck,
  Ellipsis,
  GitCompareArrows,
  Hand,
  Landmark,
  type LucideIcon,
  MessageSquare,
  Scale,
  ScrollText,
  Send,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { Section } from "@/components/ui/card";
import { formatDuration } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import { TONE_CLASSES } from "@/components/ui/tone";
import { HOUR_MS, type IsoTime, msOf } from "@/lib/core/time";
import type { Step } from "./event-steps";

const ICONS: Record<Step["stage"], LucideIcon> = {
  mandate: ScrollText,
  snapshot: Camera,
  proposal: MessageSquare,
  check: GitCompareArrows,
  policy: Scale,
  hold: Hand,
  order: Send,
  venue: Landmark,
  fill: ArrowDownToLine,
  break: TriangleAlert,
  settled: CheckCheck,
  end: Ellipsis,
};

/** A step nearer than this to the proposal needs no date of its own. */
const NEAR_MS = HOUR_MS;

/** A mandate may be months old, so it is no part of the decision's durations. */
const timeOf = (step: Step): number | null => (step.at && step.stage !== "mandate" ? msOf(step.at) : null);

function TimelineStep({ step, gapMs, proposedAt }: { step: Step; gapMs: number; proposedAt: IsoTime }): ReactNode {
  const Icon = ICONS[step.stage];
  return (
    <li className="relative flex gap-2.5 pb-3.5 before:absolute before:top-6 before:bottom-0 before:left-3 before:w-px before:bg-line-strong last:pb-0 last:before:hidden">
      <span
        className={clsx(
          "grid size-6 shrink-0 place-items-center rounded-full",
          step.at ? TONE_CLASSES[step.tone] : "border border-line-strong border-dashed text-muted",
        )}
      >
        <Icon className="size-3.5" />
      </span>
      <div className="min-w-0 flex-1 pt-0.5">
        <div className="flex flex-wrap items-baseline justify-between gap-x-2">
          <h3 className="font-medium">{step.title}</h3>
          {step.at && (
            <Time
              value={step.at}
              show={Math.abs(msOf(step.at) - msOf(proposedAt)) < NEAR_MS ? "instant" : "second"}
              className="text-muted text-xs"
            />
          )}
        </div>
        <div className="flex items-baseline justify-between gap-3 text-muted">
          <p className="wrap-anywhere">{step.detail}</p>
          {gapMs > 0 && (
            <span title="Since the step before" className="shrink-0 text-ink text-xs tabular-nums">
              +{formatDuration(gapMs)}
            </span>
          )}
        </div>
      </div>
    </li>
  );
}

export function Timeline({ steps, proposedAt }: { steps: Step[]; proposedAt: IsoTime }): ReactNode {
  const times = steps.map(timeOf);
  const known = times.filter((time) => time !== null);
  const totalMs = Math.max(...known) - Math.min(...known);
  const gapBefore = (index: number): number => {
    const [time, before] = [times[index], times.slice(0, index).findLast((earlier) => earlier !== null)];
    return time && before ? time - before : 0;
  };
  return (
    <Section title="Timeline" aside={totalMs > 0 && `${formatDuration(totalMs)} in all`}>
      <ol className="p-3">
        {steps.map((step, index) => (
          <TimelineStep key={index} step={step} gapMs={gapBefore(index)} proposedAt={proposedAt} />
        ))}
      </ol>
    </Section>
  );
}
