import type { Check, PlannedOrder } from "../rules/types";
import type { Verdict } from "../verdict";

/** One row of the verdict table. The first row with a failed check gives the verdict. */
export interface Row {
  verdict: Extract<Verdict, "rejected" | "abstained">;
  checks: Check[];
}

/** How one kind of action is judged: what can turn it away, and what becomes of it if nothing does. */
export interface Ruling {
  /** Joins the first row, beside the snapshot's identity. */
  supported?: Check;
  rows: Row[];
  /** Checks that cut an entry down or hold it, and do not turn it away. */
  qualifying?: Check[];
  otherwise: Verdict;
  plan?: PlannedOrder;
}

export const rejects = (checks: Check[]): Row => ({ verdict: "rejected", checks });
export const abstains = (checks: Check[]): Row => ({ verdict: "abstained", checks });
