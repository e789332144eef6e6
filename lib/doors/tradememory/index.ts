import type { Operation } from "@/lib/doors/operations/operation";
import { type AccountTool, asOperation } from "./account-tool";
import { AUDIT_OPERATIONS } from "./audit";
import { EVOLUTION_OPERATIONS } from "./evolution";
import { getStrategyPerformance } from "./performance";
import { cancelTradingPlan, checkActivePlans, createTradingPlan } from "./plans";
import { recallMemories } from "./recall";
import { checkTradeLegitimacy, computeDqs } from "./scores";
import { getAgentState, getBehavioralAnalysis } from "./state";
import { getTradeReflection, rememberTradeTool } from "./trades";
import { validateStrategy } from "./validate";

/** The tools that an agent written for TradeMemory's server expects, under its names and in its shapes. Only MCP offers them. */
export const TRADEMEMORY_OPERATIONS: readonly Operation[] = [
  rememberTradeTool,
  recallMemories,
  getStrategyPerformance,
  getTradeReflection,
  getBehavioralAnalysis,
  getAgentState,
  createTradingPlan,
  checkActivePlans,
  cancelTradingPlan,
  checkTradeLegitimacy,
  computeDqs,
]
  .map(asOperation)
  .concat(AUDIT_OPERATIONS, validateStrategy, EVOLUTION_OPERATIONS);

export const PROXY_MEMORY_TOOLS: readonly AccountTool[] = [recallMemories, getBehavioralAnalysis, getAgentState];
