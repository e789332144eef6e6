import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import type { Trace } from "@/lib/features/decisions/trace/trace";
import { ModelPart } from "./model-part";

export function Model({ trace: { record, model } }: { trace: Trace }): ReactNode {
  const { decisionId, model: named } = record.proposed;
  return (
    <Section title="Model" aside={named && <span className="wrap-anywhere">{named.name}</span>}>
      {model.length === 0 && (
        <SectionBody className="text-muted">
          {named ? "The agent sent only the model's name." : "The request named no model."}
        </SectionBody>
      )}
      {model.map((text) => (
        <ModelPart key={text.hash + text.part} id={decisionId} text={text} />
      ))}
    </Section>
  );
}
