import type { OwnTool } from "@/lib/doors/proxy/own-tool";
import type { Tool } from "../tool";
import { AUDIT_TOOLS } from "./audit";
import { EVOLUTION_TOOLS } from "./evolution";
import { getStrategyPerformance } from "./performance";
import { cancelTradingPlan, checkActivePlans, createTradingPlan } from "./plans";
import { recallMemories } from "./recall";
import { checkTradeLegitimacy, computeDqs } from "./scores";
import { getAgentState, getBehavioralAnalysis } from "./state";
import { getTradeReflection, rememberTradeTool } from "./trades";
import { validateStrategy } from "./validate";

export const TRADEMEMORY_TOOLS: readonly Tool[] = [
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
  .map(({ onServer }) => onServer)
  .concat(AUDIT_TOOLS, validateStrategy, EVOLUTION_TOOLS);

export const PROXY_MEMORY_TOOLS: readonly OwnTool[] = [recallMemories, getBehavioralAnalysis, getAgentState].map(
  ({ onProxy }) => onProxy,
);
