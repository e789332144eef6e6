import type { Database } from "@/db/database";
import type { JudgedItem, UsedFate } from "@/lib/core/memory/item";
import type { Viewpoint } from "@/lib/core/memory/viewpoint";
import type { RecalledTrade } from "@/lib/core/messages/outcomes";
import type { IsoTime } from "@/lib/core/time";
import type { Trade } from "@/lib/core/trade";

export interface IntendedTrade extends Pick<Trade, "symbol" | "direction" | "strategy"> {
  price?: number;
}

/** What the gate asks of an agent's memory. No verdict depends on the answers. */
export interface GateMemory {
  /** The items that match a snapshot's query, each judged as of its cutoff. */
  search(db: Database, view: Viewpoint, search: { query: string }): Promise<JudgedItem[]>;
  /** Whether each item that a proposal names was eligible. */
  judgeUsed(
    db: Database,
    view: Viewpoint,
    use: { ids: string[]; requestId: string; symbol: string | undefined; now: IsoTime },
  ): Promise<UsedFate[]>;
  priorLosses(
    db: Database,
    asOf: Pick<Viewpoint, "account" | "cutoff" | "cutoffSeq">,
    intended: IntendedTrade,
  ): Promise<RecalledTrade[]>;
}

/** For a gate that no agent talks to, as in an import or a replay of fills. */
export const NO_MEMORY: GateMemory = { search: async () => [], judgeUsed: async () => [], priorLosses: async () => [] };
