export { importHistory } from "./import/import-history";
export { holdMsOf, markTrades, type TradeFacts, type TradeTotals, tradeTotalsOf } from "./report/marked-trades";
export { share, shownMoney } from "./report/wording";
export { findImportEvents, listImports } from "./trades/fill-store";
export {
  eachTrade,
  findTrade,
  isCurrentTrade,
  latestTradeEvent,
  listLosses,
  listResults,
  listTrades,
  tradesByKey,
  tradesMatching,
} from "./trades/trade-store";
