import type { Capacity, Time } from "./types.js";

interface ItemFields {
  id: string;
  text: string;
  source: string;
  /** Defaults to now. */
  observedAt?: Time;
  effectiveFrom?: Time;
  effectiveUntil?: Time;
  symbol?: string;
  venue?: string;
  account?: string;
  mandateVersion?: number;
  snapshotId?: string;
}

export interface MemoryItem extends ItemFields {
  kind: "observation" | "decision" | "lesson" | "trade";
  supersedes?: string;
}

export interface Claim extends ItemFields {
  basis: "market" | "account" | "size" | "mixed";
  parentRequest?: string;
}

export type StoredItem = ItemFields & Partial<MemoryItem & Claim> & { observedAt: Time };
export type Remembered = StoredItem & { seq: number; recordedAt: Time; replayed: boolean };

export interface RecallRequest {
  query: string;
  /** Items are judged as of its cutoff. Without it: as of now, and not recorded. */
  snapshotId?: string;
  symbol?: string;
  limit?: number;
}

export interface RecallResult {
  status: "ok" | "no_eligible_memory";
  eligible: string[];
  contextOnly: string[];
  /** By id, the reasons. */
  excluded: Record<string, string[]>;
  items: StoredItem[];
}

export interface ClaimsRequest {
  snapshotId: string;
  /** The request id of the proposal that the claims are for. */
  parentRequest: string;
  items: Claim[];
}

export interface ClaimsResult extends RecallResult {
  capacity: Capacity;
}
