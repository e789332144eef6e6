import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";

/** The part of a new account that belongs to the paper venue. `field` draws one input of the form. */
export function PaperTerms({ field }: { field(name: "cash" | "feeBps", label: string, hint: string): ReactNode }): ReactNode {
  return (
    <Section title="Paper venue" aside="No real money">
      <SectionBody className="grid gap-4 sm:grid-cols-2">
        {field("cash", "Starting cash", "In the account's currency.")}
        {field("feeBps", "Fee (bps)", "Charged on the value of each fill.")}
      </SectionBody>
    </Section>
  );
}
