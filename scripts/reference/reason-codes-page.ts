import { REASONS, STAGES, type Stage } from "@/lib/core/reasons";
import { code, page, table } from "./markdown";

function tableOf(stage: Stage): string[] {
  const rows = Object.entries(REASONS)
    .filter(([, reason]) => reason.stage === stage)
    .map(([name, { label, failure, unit, advice }]) => [code(name), label, failure, unit, advice]);
  return rows.length === 0
    ? []
    : [`## Stage: ${stage}`, table(["Code", "Rule", "Given when", "Unit", "What the agent is told"], rows)];
}

export function reasonCodesPage(): string {
  return page("Reason codes", [
    "A decision's `codes` say why it got its [verdict](../gate.md#verdicts). Its `checks` give each rule's `actual` and `limit`, in the unit below. The stage is where along the path the trade was lost.",
    ...STAGES.flatMap(tableOf),
  ]);
}
