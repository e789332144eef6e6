import { sha256 } from "./hash";

/** A trade is named after the fill that closed it, which a file, a sync and the gate all see alike. */
export const tradeIdOf = (symbol: string, closingFillId: string): string => sha256(`${symbol}\n${closingFillId}`).slice(0, 20);
