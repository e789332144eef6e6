import type { DecimalText } from "@/lib/core/decimal";
import type { IsoTime } from "@/lib/core/time";
import type { Verdict } from "@/lib/core/verdict";

export type ArmName = "no-memory" | "memory";

export const ARM_LABELS: Record<ArmName, string> = { "no-memory": "Without memory", memory: "With memory" };

/** A question that gave no decision. It is never counted as a choice not to trade. */
export interface ReplayError {
  arm: ArmName;
  at: IsoTime;
  /** After a `provider` error the bar is asked again on resuming. A `malformed` answer has used its turn. */
  kind: "provider" | "malformed";
  message: string;
  /** The beginning of a malformed answer. */
  response?: string;
}

export interface ArmReport {
  name: ArmName;
  account: string;
  decisions: number;
  verdicts: Partial<Record<Verdict, number>>;
  /** At each question and at the end, with any open position valued at the close. */
  equity: { at: IsoTime; value: DecimalText }[];
}

export interface ReplayReport {
  evidence: "replay";
  model: string;
  masked: boolean;
  /** Null while it runs. */
  stoppedBy: "end_of_bars" | "call_cap" | "token_cap" | "provider_error" | null;
  /** A step is one bar put to every arm. */
  steps: { done: number; total: number };
  calls: number;
  tokens: number;
  arms: ArmReport[];
  errors: ReplayError[];
  notes: string[];
}
