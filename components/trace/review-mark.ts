import type { DecisionRecord } from "@/db/decision-record";
import type { LogEvent } from "@/lib/core/events/events";

/** The mark that stands, if any. */
export function reviewMarkOf({ events }: DecisionRecord): LogEvent<"decision.reviewed"> | null {
  const mark = events.findLast((event) => event.type === "decision.reviewed");
  return mark?.body.reviewed ? mark : null;
}
