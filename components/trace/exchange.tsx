import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Section } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import type { LogEvent } from "@/lib/core/events/events";
import type { Trace } from "@/lib/features/decisions/trace/trace";
import { TextBlock } from "./text-block";

interface Message {
  title: string;
  value: unknown;
  /** What left the gate is shown at once. */
  open?: boolean;
}

function messageOf({ type, body }: LogEvent): Message | null {
  switch (type) {
    case "decision.proposed":
      return { title: "Action proposed", value: body.action };
    case "order.placed":
      return { title: body.sent ? "Payload sent" : "Payload, not sent", value: body.order.payload, open: true };
    case "instruction.given":
      return { title: "Instruction sent", value: body.instruction, open: true };
    case "order.moved":
    case "instruction.answered": {
      if (!body.answer) return null;
      const { outcome } = body.answer;
      const what = "cause" in body && body.cause !== "submit" ? `Answer to the ${body.cause}` : "Venue's answer";
      return { title: `${what}: ${outcome}`, value: body.answer, open: outcome !== "accepted" };
    }
    case "order.looked_up":
      return { title: "Lookup", value: { result: body.result } };
    case "fill.booked":
      return { title: "Fill reported", value: body.fill };
    default:
      return null;
  }
}

/** What passed between the agent, the gate and the venue, exactly as it was recorded. */
export function Exchange({ trace }: { trace: Trace }): ReactNode {
  return (
    <Section title="Payload and answers">
      {trace.record.events.map((event) => {
        const message = messageOf(event);
        return (
          message && (
            <details key={event.seq} open={message.open} className="group break-inside-avoid border-b last:border-b-0">
              <summary className="flex min-h-8 items-center gap-1 px-3 -outline-offset-2 hover:bg-panel">
                <ChevronRight className="size-3.5 shrink-0 text-muted group-open:rotate-90" />
                <span className="flex-1">{message.title}</span>
                <Time value={event.body.time} show="instant" className="text-muted text-xs" />
              </summary>
              <TextBlock className="mx-3 mb-3">{JSON.stringify(message.value, null, 2)}</TextBlock>
            </details>
          )
        );
      })}
    </Section>
  );
}
