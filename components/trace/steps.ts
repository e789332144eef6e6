import type { DecisionRecord } from "@/db/decision-record";
import type { LogEvent } from "@/lib/core/events/events";
import { isOpen } from "@/lib/core/order";
import type { Circumstances } from "@/lib/core/rules/types";
import type { Trace } from "@/lib/features/decisions/trace/trace";
import { type Step, stepsOfEvent } from "./event-steps";

export const SNAPSHOT_NOTES: Record<Circumstances["snapshot"], string> = {
  seen: "What the agent was shown.",
  none: "The request named no snapshot.",
  unknown: "The request named a snapshot that does not exist.",
  foreign: "The request named another account's snapshot.",
};

/** Where the path stopped, or what it waits for; null if the events already show how it ended. */
function lastStep({ record, config, target }: Trace): Step | null {
  const end = (title: string, detail: string): Step => ({ stage: "end", title, detail, at: null, tone: "neutral" });
  const { proposed, order, hold, settled, verdict, instruction } = record;
  if (proposed.kind === "evaluation") return end("Nothing sent", "A pre-check places and reserves nothing.");
  if (config.judgeOnly) return end("Nothing sent", "This account is only judged. Its fills happen whatever the verdict.");
  if (hold?.status === "waiting" && hold.approvalsNeeded === 2) {
    const title = hold.approvals === 0 ? "Waiting for two people" : "Waiting for a second person";
    return end(title, "At the second approval, it is checked again on fresh state.");
  }
  if (hold?.status === "waiting") return end("Waiting for an operator", "If approved, it is checked again on fresh state.");
  if (instruction === "waiting") return end("Waiting for the venue", "The instruction is sent again until the venue answers.");
  if (instruction) return null;
  if (verdict === "allowed" && target)
    return end(
      "Cancel requested",
      `That order is now ${(target.status ?? "closed").replace("_", " ")}. The venue's answers are in its own trace.`,
    );
  if (!order) return end("Nothing sent", "The venue never saw this request.");
  if (order.status === "not_placed") return end("Nothing traded", "The order never reached the venue.");
  if (order.status === "unknown")
    return end("Outcome unknown", "It is looked up at every read and counted as if filled. New entries are withheld until then.");
  if (isOpen(order.status)) return end("Waiting for fills", "The order is still open.");
  return settled ? null : end("Not settled yet", "It settles once the venue's portfolio agrees with the fills.");
}

/** The decision's path, from the mandate to its settlement. */
export function stepsOf(trace: Trace): Step[] {
  const { record, config, mandates } = trace;
  const [{ seenAt, judged }] = trace.judgings;
  const mandateStep = ({ version, author, at, note }: Trace["mandates"][number], first: boolean): Step => ({
    stage: "mandate",
    title: first ? `Mandate v${version}` : `Mandate changed to v${version}`,
    detail: `Set by ${author}.${note ? ` Note: “${note}”` : ""}`,
    at,
    tone: first ? "neutral" : "warn",
  });
  const snapshot: Step = {
    stage: "snapshot",
    title: seenAt ? "Snapshot" : "No snapshot",
    detail: SNAPSHOT_NOTES[judged.circumstances.snapshot],
    at: seenAt,
    tone: "neutral",
  };
  const [mandate, ...newer] = mandates;
  const later = [
    ...newer.map((version) => ({ seq: version.seq, steps: [mandateStep(version, false)] })),
    ...record.events.map((event) => ({ seq: event.seq, steps: stepsOfEvent(event, config) })),
  ].toSorted((a, b) => a.seq - b.seq);
  return [mandate && mandateStep(mandate, true), snapshot, ...later.flatMap(({ steps }) => steps), lastStep(trace)].filter(
    (step) => !!step,
  );
}

/** The mark that stands, if any. */
export function reviewMarkOf({ events }: DecisionRecord): LogEvent<"decision.reviewed"> | null {
  const mark = events.findLast((event) => event.type === "decision.reviewed");
  return mark?.body.reviewed ? mark : null;
}
