import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import type { Proposed } from "@/lib/core/events/events";

export function Rationale({ proposed: { rationale, action } }: { proposed: Proposed }): ReactNode {
  const text = [action.type === "no_trade" && action.reason, rationale].filter(Boolean).join("\n\n");
  return (
    <Section title="Rationale">
      <SectionBody>
        {text ? <blockquote className="prose-text">{text}</blockquote> : <p className="text-muted">None was given.</p>}
      </SectionBody>
    </Section>
  );
}
