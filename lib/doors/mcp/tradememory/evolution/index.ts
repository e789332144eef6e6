import type { Tool } from "@/lib/doors/mcp/tool";
import { runBacktest } from "./backtest";
import { evolveStrategy, getLog } from "./evolve";
import { discoverPatterns, fetchMarketData } from "./market";

export const EVOLUTION_TOOLS: readonly Tool[] = [fetchMarketData, discoverPatterns, runBacktest, evolveStrategy, getLog];
