import type { GateMemory } from "@/lib/gate/memory";
import { judgeUsed } from "./items/judge";
import { retrieve } from "./items/retrieve";
import { judgeUsedOutcomes } from "./outcomes/judge-used";
import { priorLosses } from "./outcomes/prior-losses";

export const GATE_MEMORY: GateMemory = {
  search: retrieve,
  judgeUsed: async (db, view, use) => judgeUsedOutcomes(db, view, use.symbol, await judgeUsed(db, view, use)),
  priorLosses,
};
