import { isOpen } from "@/lib/core/order";
import type { Circumstances } from "@/lib/core/policy/types";
import type { Trace } from "@/lib/queries/trace";
import { type Step, stepsOfEvent } from "./event-steps";

export const SNAPSHOT_NOTES: Record<Circumstances["snapshot"], string> = {
  seen: "What the agent was shown.",
  none: "The request named no snapshot.",
  unknown: "The request named a snapshot that does not exist.",
  foreign: "The request named another account's snapshot.",
};

/** Where the path stopped, or what it waits for; null once the events tell the whole story. */
function lastStep({ record, config }: Trace): Step | null {
  const end = (title: string, detail: string): Step => ({ stage: "end", title, detail, at: null, tone: "neutral" });
  const { proposed, order, hold, settled, verdict } = record;
  if (proposed.kind === "evaluation") return end("Nothing sent", "A pre-check places and reserves nothing.");
  if (config.judgeOnly) return end("Nothing sent", "This account is only judged. Its fills happen whatever the verdict.");
  if (hold?.status === "waiting") return end("Waiting for an operator", "If approved, it is checked again on fresh state.");
  if (!order) return verdict === "allowed" ? null : end("Nothing sent", "The venue never saw this request.");
  if (order.status === "unknown")
    return end("Fate unknown", "It is looked up at every read and counted as if filled. New entries are withheld until then.");
  if (isOpen(order.status)) return end("Waiting for fills", "The order is still open.");
  return settled || order.status === "not_placed"
    ? null
    : end("Not settled yet", "It settles once the venue's portfolio agrees with the fills.");
}

/** The decision's path, from the mandate to its settlement. */
export function stepsOf(trace: Trace): Step[] {
  const { record, config, seenAt } = trace;
  const [mandate, newerMandate] = trace.mandates.map(
    ({ version, author, at, note }, index): Step => ({
      stage: "mandate",
      title: index === 0 ? `Mandate v${version}` : `Mandate changed to v${version}`,
      detail: `Set by ${author}.${note ? ` Note: “${note}”` : ""}`,
      at,
      tone: index === 0 ? "neutral" : "warn",
    }),
  );
  const snapshot: Step = {
    stage: "snapshot",
    title: seenAt ? "Snapshot" : "No snapshot",
    detail: SNAPSHOT_NOTES[record.judged.circumstances.snapshot],
    at: seenAt,
    tone: "neutral",
  };
  const newerSeq = trace.mandates[1]?.seq ?? Number.POSITIVE_INFINITY;
  const stepsWhere = (before: boolean): Step[] =>
    record.events.filter(({ seq }) => seq < newerSeq === before).flatMap((event) => stepsOfEvent(event, config));
  return [mandate, snapshot, ...stepsWhere(true), newerMandate, ...stepsWhere(false), lastStep(trace)].filter((step) => !!step);
}
