import type { DecimalText } from "../decimal";
import type { IsoTime } from "../time";
import type { Unit } from "../verdict";

/** How much of a limit is in use. `label` is the limit's name for a person. */
export interface LimitNeared {
  label: string;
  unit: Unit;
  actual: DecimalText;
  limit: DecimalText;
  currency: string;
}

/** What a person should hear of, though nothing was done. None of these changes any state. */
export interface AlertEvents {
  /** `lastCall` is null if no call is on record. */
  "agent.silent": { seconds: number; lastCall: { agent: string; at: IsoTime } | null };
  "limit.neared": LimitNeared;
  /** It belongs to no account. */
  "group.neared": LimitNeared & { group: string };
  "hold.expiring": { decisionId: string; fingerprint: string };
}
