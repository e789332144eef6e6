import type { Decimal, Time } from "./types.js";

export type RecallOrder = "outcome" | "losses_first";

export interface OutcomeRequest {
  account?: string;
  /** Only outcomes known at its cutoff count. */
  snapshotId?: string;
  symbol: string;
  strategy?: string;
  context?: {
    regime?: string;
    volatilityRegime?: string;
    session?: string;
    atrD1?: number;
    atrH1?: number;
    spreadAsAtrPct?: number;
    drawdownPct?: number;
    price?: number;
  };
  /** The situation in words. With an embedding endpoint, trades described alike rank higher. */
  query?: string;
  /** The query's share of a hybrid score, from 0 to 1. */
  alpha?: number;
  order?: RecallOrder;
  types?: ("episodic" | "semantic")[];
  limit?: number;
}

interface Recalled {
  id: string;
  symbol: string;
  strategy: string | null;
  /** The product of the components, fused with the cosine in hybrid mode. */
  score: number;
  hybrid?: { cosine: number | null; outcomeScore: number };
  components: { Q?: number; Loss?: number; Sim: number; Rec: number; Conf: number; Aff: number };
  /** The conditions that `Sim` rests on. */
  compared: string[];
  loss: boolean;
}

export interface RecalledTrade extends Recalled {
  type: "episodic";
  direction: "long" | "short";
  closedAt: Time;
  qty: Decimal | null;
  entryPrice: Decimal | null;
  exitPrice: Decimal | null;
  net: Decimal;
  currency: string;
  r: number | null;
  regime: string | null;
  reflection: string | null;
  decisionId: string | null;
}

export interface RecalledBelief extends Recalled {
  type: "semantic";
  proposition: string;
  confidence: number;
  sampleSize: number;
  drifting: boolean;
}

export interface Outcomes {
  status: "ok" | "no_eligible_memory";
  order: RecallOrder;
  mode: "hybrid" | "outcome";
  /** Why the mode is not hybrid. */
  modeReason: "not_configured" | "not_asked" | "no_vectors" | "endpoint_failed" | null;
  asOf: Time;
  mood: { drawdown: number; consecutiveLosses: number };
  memories: (RecalledTrade | RecalledBelief)[];
}
