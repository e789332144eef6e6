import type { SqlValue } from "./database";

export type LogFault = "unreadable" | "event_changed" | "event_missing" | "out_of_order" | "chain_broken";

export type Problem =
  | { kind: "file"; message: string }
  | { kind: "log"; fault: LogFault; seq: number; message: string }
  | { kind: "content"; fault: "content_changed" | "content_missing"; hash: string; message: string }
  | ViewProblem;

export interface ViewProblem {
  kind: "view";
  table: string;
  key: Record<string, SqlValue>;
  /** With the path inside a JSON value, as in `state.ledger.cash`. Null when a whole row is missing or extra. */
  column: string | null;
  stored: unknown;
  rebuilt: unknown;
  message: string;
}

const MAX_PROBLEMS_LISTED = 100;
const MAX_VALUE_LENGTH = 120;

/** Counts every problem, and keeps the first ones. */
export class Findings {
  readonly listed: Problem[] = [];
  count = 0;

  add(problem: Problem): void {
    this.count++;
    if (this.listed.length < MAX_PROBLEMS_LISTED) this.listed.push(problem);
  }
}

export function quoted(value: unknown): string {
  const json = JSON.stringify(value) ?? "nothing";
  return json.length > MAX_VALUE_LENGTH ? `${json.slice(0, MAX_VALUE_LENGTH)}…` : json;
}
