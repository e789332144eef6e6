import type { ReactNode } from "react";
import { Fact, Facts } from "@/components/ui/facts";
import type { StrategyCandidate } from "@/lib/features/research/backtest/candidate";
import { ruleParts } from "./rule-words";

export function Rule({ candidate }: { candidate: StrategyCandidate }): ReactNode {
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
