export { importHistory } from "./import/import-history";
export { groupBy, holdMsOf, markTrades, type TradeFacts } from "./report/marked-trades";
export { type Tally, tallyOf } from "./report/tally";
export { counted, share, shownMoney } from "./report/wording";
export { venueCaller } from "./sync/call-venue";
export type { SyncContext } from "./sync/source";
export type { History, HistoryFill, ReportedBelief } from "./trades/history";
export {
  eachTrade,
  findTrade,
  latestTradeEvent,
  listImports,
  listResults,
  listTrades,
  matching,
  STANDING_TRADE,
} from "./trades/trade-store";
