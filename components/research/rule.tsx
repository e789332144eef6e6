import type { ReactNode } from "react";
import { Fact, Facts } from "@/components/ui/facts";
import type { Candidate } from "@/lib/features/research/backtest/candidate";
import { ruleParts } from "./rule-words";

export function Rule({ candidate }: { candidate: Candidate }): ReactNode {
  return (
    <Facts>
      {ruleParts(candidate).map(({ label, text }) => (
        <Fact key={label} label={label}>
          <code className="text-xs">{text}</code>
        </Fact>
      ))}
    </Facts>
  );
}
