import type { ReactNode } from "react";
import { TrialResult } from "@/components/mandates/trial-result";
import { counted } from "@/lib/core/wording";
import type { GroupTrial } from "@/lib/features/fund/try-group";
import { Warnings } from "./figures";

export function GroupTrialResult({ trial, currency }: { trial: GroupTrial; currency: string }): ReactNode {
  const { undecided, overBudget, countsOwnPeak, warnings } = trial;
  const notices = [
    ...warnings,
    undecided > 0 &&
      `${counted(undecided, "decision")} could not be judged. The verdict depends on whether another member had been read in time, and the log does not say.`,
    overBudget > 0 &&
      `${counted(overBudget, "decision")} could not be judged. Working out what the members held then takes too much of the log.`,
  ].flatMap((notice) => notice || []);
  const whenNone = undecided + overBudget > 0 ? "Nothing was judged." : "These accounts have no decisions to judge again yet.";
  return (
    <>
      <Warnings warnings={notices} />
      <TrialResult trial={trial} currency={currency} whenNone={whenNone}>
        Each decision is judged on its own recorded state as if this whole draft had been in force, with the other members at what
        they held then. A flip moves no position, halts stay as they were, and a member counts as read unless the log shows
        otherwise. A loss limit sees the loss at each decision, not a dip between two.
        {countsOwnPeak && " The drawdown counts from the oldest of these decisions, and nobody resumes the group."}
      </TrialResult>
    </>
  );
}
