import Link from "next/link";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Stop } from "@/lib/core/state/stops";
import { HALT_EFFECTS, HALT_TITLES, isHaltLevel, toneOfStop } from "./wording";

function Sentences({ kind, group, by, at, until }: Stop): ReactNode {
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
        {name && <>, for the group {name}</>}. {HALT_EFFECTS[kind]}
        {name && " Only the group's resume lifts this."}
      </>
    );
  }
  if (kind === "closing_on_loss") {
    return (
      <>
        The gate is closing every position for a loss limit{ofGroup}, as the mandate asks. Entries are rejected until the account
        is flat, or an operator {resumes}.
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

/** A halt or latch, on the page of an account that it binds. */
export function StopNotice({ stop }: { stop: Stop }): ReactNode {
  return (
    <Notice tone={toneOfStop(stop.kind)}>
      <Sentences {...stop} />
      {stop.note && <p className="mt-1 whitespace-pre-wrap font-medium">“{stop.note}”</p>}
    </Notice>
  );
}
