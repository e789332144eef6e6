import type { ReactNode } from "react";
import { type Confirmation, NoteField } from "@/components/data/action-dialog";
import { Notice } from "@/components/ui/notice";
import { isLiftedBy, type Stop } from "@/lib/core/state/stops";
import type { ScopeParams, ShownStops } from "@/lib/features/accounts/halts";
import { ClosingPreview, ClosingProgress } from "./closing";
import { StopList } from "./stop-list";
import { HALT_EFFECTS } from "./wording";

// Each keeps the `seen` that it was opened with, so that it never weakens or lifts what was set while it stood open.

export const nameOf = ({ account, group }: ScopeParams): string => account ?? (group ? `the group ${group}` : "all accounts");

export const closes = ({ kind }: Stop): boolean => kind === "flatten" || kind === "closing_on_loss";

function EndOfClosing({ staying }: { staying: Stop[] }): ReactNode {
  const effect = staying.some(closes) ? "The gate goes on closing only for what stays." : "The gate stops closing positions.";
  return <Notice tone="warn">{effect} A close that it has already sent is not taken back.</Notice>;
}

export function confirmHalt(scope: ScopeParams, level: "pause" | "full", { seen, stops }: ShownStops): Confirmation {
  const verb = level === "full" ? "Halt" : "Pause";
  const flatten = stops.find((stop) => stop.kind === "flatten" && isLiftedBy(stop, scope.group));
  const staying = stops.filter((stop) => stop !== flatten && closes(stop));
  return {
    title: `${verb} ${nameOf(scope)}`,
    description: HALT_EFFECTS[level],
    body: (
      <>
        {flatten && <StopList lead="This takes the place of:" stops={[flatten]} />}
        {flatten && <EndOfClosing staying={staying} />}
        <StopList tone="warn" lead="These stay, and go on closing positions:" stops={staying} />
        <NoteField />
      </>
    ),
    confirm: verb,
    danger: level === "full",
    action: "halt",
    input: ({ note }) => ({ ...scope, level, note, seen }),
  };
}

/** Nothing is stricter, so it needs no `seen`. */
export function confirmFlatten(scope: ScopeParams, warning?: ReactNode): Confirmation<"halt"> {
  return {
    title: `Flatten ${nameOf(scope)}`,
    description: HALT_EFFECTS.flatten,
    body: (
      <>
        {warning}
        <ClosingPreview scope={scope} />
        <NoteField />
      </>
    ),
    confirm: "Flatten",
    danger: true,
    action: "halt",
    input: ({ note }) => ({ ...scope, level: "flatten", note }),
    result: () => <ClosingProgress scope={scope} />,
  };
}

function resultOfResume({ stillStopped }: { stillStopped?: Stop[] }): ReactNode {
  if (!stillStopped) return null;
  return (
    <div className="flex flex-col gap-2">
      <StopList tone="warn" lead="Resumed, but entries are still rejected where these apply:" stops={stillStopped} />
      {stillStopped.some(({ group, kind }) => group !== null && kind !== "daily_loss") && (
        <p className="text-muted">A group is resumed on its own page, by someone who has every member.</p>
      )}
    </div>
  );
}

export function confirmResume(scope: ScopeParams, { seen, stops }: ShownStops, latches?: ReactNode): Confirmation<"resume"> {
  const lifted = stops.filter((stop) => isLiftedBy(stop, scope.group));
  const staying = stops.filter((stop) => !isLiftedBy(stop, scope.group));
  const clearsDrawdown = lifted.some(({ kind }) => kind === "drawdown") && (
    <Notice tone="warn">This clears the drawdown latch. Drawdown then counts from the equity that is left.</Notice>
  );
  return {
    title: `Resume ${nameOf(scope)}`,
    description: "Where nothing else stops them, entries will be judged by the mandate again.",
    body: (
      <>
        <StopList lead="This lifts:" stops={lifted} />
        {latches ?? clearsDrawdown}
        {lifted.some(closes) && <EndOfClosing staying={staying} />}
        <StopList tone="warn" lead="These stay:" stops={staying} />
        <NoteField />
      </>
    ),
    confirm: "Resume",
    action: "resume",
    input: ({ note }) => ({ ...scope, note, seen }),
    result: resultOfResume,
  };
}
