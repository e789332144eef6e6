import type { ReactNode } from "react";
import { Fact, Facts } from "@/components/ui/facts";
import type { Candidate } from "@/lib/research/backtest/candidate";

const SIGNS: Record<string, string> = { gt: ">", gte: "≥", lt: "<", lte: "≤", eq: "=", neq: "≠" };

const spell = (value: unknown): string => (Array.isArray(value) ? `[${value.join(", ")}]` : String(value));

const pairs = (values: object | null | undefined): string =>
  Object.entries(values ?? {})
    .filter(([, value]) => value !== null && value !== undefined)
    .map(([name, value]) => `${name} ${spell(value)}`)
    .join(", ");

export function Rule({ candidate }: { candidate: Candidate }): ReactNode {
  const { direction, conditions } = candidate.entry_condition;
  const entry = conditions.map(({ field, op, value }) => `${field} ${SIGNS[op] ?? op} ${spell(value)}`).join(" and ");
  const parts = {
    [`Go ${direction} when`]: entry,
    Exit: pairs(candidate.exit_condition),
    "Only in": pairs(candidate.validity_conditions),
  };
  return (
    <Facts>
      {Object.entries(parts).map(
        ([label, text]) =>
          text && (
            <Fact key={label} label={label}>
              <code className="text-xs">{text}</code>
            </Fact>
          ),
      )}
    </Facts>
  );
}
