import type { Tool } from "../tool";
import { TRADEMEMORY_TOOLS } from "../tradememory";
import { MEMORY_TOOLS } from "./memory";
import { TRADING_TOOLS } from "./trading";

/** Every tool of `/mcp`. None may approve, resume or change a mandate: the caller is the party being limited. */
export const TOOLS: readonly Tool[] = [...TRADING_TOOLS, ...MEMORY_TOOLS, ...TRADEMEMORY_TOOLS];
