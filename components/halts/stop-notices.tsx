import Link from "next/link";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Stop, StopKind } from "@/lib/core/state/stops";
import { HALT_EFFECTS, HALT_TITLES, isHaltLevel, toneOfStop } from "./wording";

interface StopNoticeProps {
  stop: Stop;
  /** Something stricter applies too, so what this halt would leave alone is not said. */
  isOutranked: boolean;
}

function Sentences({ stop: { kind, group, by, at, until }, isOutranked }: StopNoticeProps): ReactNode {
  const name = group !== null && (
    <Link href={`/fund/${encodeURIComponent(group)}`} prefetch={false} className="underline">
      {group}
    </Link>
  );
  const ofGroup = name && <> of the group {name}</>;
  const resumes = name ? "resumes the group" : "resumes";
  if (isHaltLevel(kind)) {
    return (
      <>
        {HALT_TITLES[kind]} by {by} at {at && <Time value={at} />}
        {name && <>, for the group {name}</>}. {!isOutranked && HALT_EFFECTS[kind]}
        {name && " Only the group's resume lifts this."}
      </>
    );
  }
  if (kind === "closing_on_loss") {
    return (
      <>
        The gate is closing every position for a loss limit{ofGroup}, as the mandate asks. It goes on until the account is flat or
        an operator {resumes}, and takes no entry meanwhile.
      </>
    );
  }
  return (
    <>
      The {kind === "drawdown" ? "drawdown" : "daily loss"} limit{ofGroup} was passed. Entries are rejected until{" "}
      {until ? <Time value={until} /> : `an operator ${resumes}`}.
    </>
  );
}

function StopNotice({ stop, isOutranked }: StopNoticeProps): ReactNode {
  return (
    <Notice tone={toneOfStop(stop.kind)}>
      <Sentences stop={stop} isOutranked={isOutranked} />
      {stop.note && <p className="mt-1 whitespace-pre-wrap font-medium">“{stop.note}”</p>}
    </Notice>
  );
}

/** A latch cancels working entries, as a pause does not. */
const STRICTNESS: Record<StopKind, number> = { pause: 0, daily_loss: 1, drawdown: 1, full: 1, closing_on_loss: 2, flatten: 2 };

/** The halts and latches that bind an account, on its page. */
export function StopNotices({ stops }: { stops: Stop[] }): ReactNode {
  return stops.map((stop) => (
    <StopNotice
      key={`${stop.kind} ${stop.group}`}
      stop={stop}
      isOutranked={stops.some(({ kind }) => STRICTNESS[kind] > STRICTNESS[stop.kind])}
    />
  ));
}
