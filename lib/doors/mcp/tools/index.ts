import type { Tool } from "../tool";
import { MEMORY_TOOLS } from "./memory";
import { TRADEMEMORY_TOOLS } from "../tradememory";
import { TRADING_TOOLS } from "./trading";

/** Every tool of `/mcp`. None may approve, resume or change a mandate: the caller is the party being limited. */
export const TOOLS: readonly Tool[] = [...TRADING_TOOLS, ...MEMORY_TOOLS, ...TRADEMEMORY_TOOLS];
