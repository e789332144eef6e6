export const COLUMN_TITLES = {
  at: "Time",
  action: "Action",
  verdict: "Verdict",
  summary: "What happened",
  codes: "Reasons",
  flags: "Flags",
  outcome: "Order",
  account: "Account",
  agent: "Agent",
  strategy: "Strategy",
  model: "Model",
  mandateVersion: "Mandate",
  requestId: "Request id",
  evidence: "Evidence",
} as const;
export type ColumnId = keyof typeof COLUMN_TITLES;
export const COLUMN_IDS = Object.keys(COLUMN_TITLES) as ColumnId[];

/** The action is the row's link, and the verdict marks a pre-check. */
export const FIXED_COLUMNS: readonly ColumnId[] = ["action", "verdict"];
const USUAL_COLUMNS: readonly ColumnId[] = ["at", "summary", "outcome", "account", "evidence"];

export function shownColumns(chosen: readonly string[] | null): ColumnId[] {
  return COLUMN_IDS.filter((id) => FIXED_COLUMNS.includes(id) || (chosen ?? USUAL_COLUMNS).includes(id));
}
