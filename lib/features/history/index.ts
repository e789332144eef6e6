export { importHistory } from "./import/import-history";
export { groupBy, holdMsOf, markTrades, type TradeFacts } from "./report/marked-trades";
export { type Tally, tallyOf } from "./report/tally";
export { share, shownMoney } from "./report/wording";
export { listImports } from "./trades/fill-store";
export {
  eachTrade,
  findTrade,
  isCurrentTrade,
  latestTradeEvent,
  listLosses,
  listResults,
  listTrades,
  tradesMatching,
} from "./trades/trade-store";
