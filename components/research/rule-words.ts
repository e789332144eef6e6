import type { StrategyCandidate } from "@/lib/features/research/backtest/candidate";

const SIGNS: Record<string, string> = { gt: ">", gte: "≥", lt: "<", lte: "≤", eq: "=", neq: "≠" };

const spell = (value: unknown): string => (Array.isArray(value) ? `[${value.join(", ")}]` : String(value));

const pairs = (values: object | null | undefined): string =>
  Object.entries(values ?? {})
    .filter(([, value]) => value !== null && value !== undefined)
    .map(([name, value]) => `${name} ${spell(value)}`)
    .join(", ");

/** A candidate's rule in labelled parts. One that it does not have is left out. */
export function ruleParts(candidate: StrategyCandidate): { label: string; text: string }[] {
  const { direction, conditions } = candidate.entry_condition;
  const entry = conditions.map(({ field, op, value }) => `${field} ${SIGNS[op] ?? op} ${spell(value)}`).join(" and ");
  return [
    { label: `Go ${direction}`, text: entry ? `when ${entry}` : "whenever flat" },
    { label: "Exit", text: pairs(candidate.exit_condition) },
    { label: "Only in", text: pairs(candidate.validity_conditions) },
  ].filter(({ text }) => text);
}

export const ruleText = (candidate: StrategyCandidate): string =>
  ruleParts(candidate)
    .map(({ label, text }) => `${label} ${text}`)
    .join(". ");
