import type { IsoTime } from "../time";

export const MEMORY_KINDS = ["observation", "decision", "lesson", "trade"] as const;
export type MemoryKind = (typeof MEMORY_KINDS)[number];

export const CLAIM_BASES = ["market", "account", "size", "mixed"] as const;
export type ClaimBasis = (typeof CLAIM_BASES)[number];

/** Each binding that is present is a dependency. */
export interface Bindings {
  symbol?: string;
  venue?: string;
  account?: string;
  mandateVersion?: number;
  snapshotId?: string;
}

/** What is remembered, or what a subagent returned. It is never edited. */
export interface MemoryItem extends Bindings {
  /** Unique among the items of one `account` binding, so that no account can take or learn of another's ids. */
  id: string;
  /** An item has a `kind`, and a claim a `basis`. */
  kind?: MemoryKind;
  basis?: ClaimBasis;
  parentRequest?: string;
  text: string;
  source: string;
  observedAt: IsoTime;
  effectiveFrom?: IsoTime;
  effectiveUntil?: IsoTime;
  supersedes?: string;
}

export interface StoredItem extends MemoryItem {
  /** Of the event that recorded it: its identity across accounts, and its address in the console. */
  seq: number;
  recordedAt: IsoTime;
  recordedBy: string;
}

export const EXCLUSION_CODES = [
  "other_account",
  "other_venue",
  "other_symbol",
  "obsolete_mandate",
  "stale_portfolio",
  "superseded",
  "expired",
  "not_yet_effective",
  "after_cutoff",
  "repeated",
  "retired",
  "unbound",
  "other_request",
  "other_agent",
] as const;
export type ExclusionCode = (typeof EXCLUSION_CODES)[number];

export type Standing = "eligible" | "contextOnly" | "excluded";

/** What became of one candidate. `codes` is empty unless it was excluded. */
export interface Fate {
  seq: number;
  standing: Standing;
  codes: ExclusionCode[];
}

export const FLAGS = ["used_ineligible_memory", "invented_rule", "cadence"] as const;
export type Flag = (typeof FLAGS)[number];

/** Why a flag was raised: the words of the rationale, or the id of the item, that raised it. */
export interface FlagDetail {
  flag: Flag;
  detail: string;
}

/** What an id in `usedMemory` stood for. An id that names nothing known has no `seq` and no codes, and is excluded. */
export interface UsedFate extends Omit<Fate, "seq"> {
  id: string;
  seq: number | null;
}

/** The account that a claim was handed to, and the request that it was working on. */
export interface Receiver {
  account: string;
  parentRequest: string;
}

export interface JudgedItem extends Fate {
  item: StoredItem;
}

export const fateOf = ({ seq, standing, codes }: Fate): Fate => ({ seq, standing, codes });

/** Where an id is unique. An account id holds no colon, so no two of these collide. */
export const spaceOf = (account: string | undefined, receiver?: Receiver): string =>
  receiver ? `${receiver.account}:${receiver.parentRequest}` : (account ?? "");
