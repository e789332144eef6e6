import type { ReactNode } from "react";
import type { ServerAction } from "@/components/data/action-types";
import { Section, SectionBody } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { LogEvent } from "@/lib/core/events/events";
import type { Trace } from "@/lib/features/decisions/trace/trace";
import { ReviewForm } from "./review-form";
import { reviewMarkOf } from "./review-mark";

type ReviewEvent = LogEvent<"decision.noted" | "decision.reviewed">;

const isReview = (event: LogEvent): event is ReviewEvent => event.type === "decision.noted" || event.type === "decision.reviewed";

function Entry({ event: { body } }: { event: ReviewEvent }): ReactNode {
  return (
    <div>
      <p className="flex flex-wrap items-baseline justify-between gap-x-2 text-muted text-xs">
        <span className="wrap-anywhere font-medium text-ink">{body.by}</span>
        <Time value={body.time} />
      </p>
      {"note" in body ? (
        <p className="prose-text">{body.note}</p>
      ) : (
        <p className="text-muted">{body.reviewed ? "Marked it reviewed." : "Removed the mark."}</p>
      )}
    </div>
  );
}

export function Review({ trace: { record }, action }: { trace: Trace; action: ServerAction<void> }): ReactNode {
  const mark = reviewMarkOf(record);
  const movedOn = mark && record.events.some((event) => event.seq > mark.seq && !isReview(event));
  return (
    <Section title="Review" aside={mark ? "Reviewed" : "Not reviewed"}>
      <SectionBody className="flex flex-col gap-3 empty:hidden">
        {record.events.filter(isReview).map((event) => (
          <Entry key={event.seq} event={event} />
        ))}
        {movedOn && <Notice tone="warn">More has happened to this decision since it was marked.</Notice>}
        <ReviewForm id={record.proposed.decisionId} reviewed={mark !== null} action={action} />
      </SectionBody>
    </Section>
  );
}
