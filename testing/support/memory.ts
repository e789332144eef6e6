import type { Trade } from "@/lib/core/trade";

export const tradeWith = (fields: Partial<Trade>): Trade => ({
  id: "t",
  account: "main",
  origin: "reported",
  decisionId: null,
  knownSeq: 1,
  symbol: "ACME",
  direction: "long",
  openedAt: null,
  closedAt: "2026-01-05T12:00:00.000Z",
  peakQty: null,
  entryPrice: null,
  exitPrice: null,
  size: null,
  currency: "USD",
  net: "0",
  r: null,
  ...fields,
});
