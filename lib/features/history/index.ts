export { importHistory } from "./import/import-history";
export { groupBy, holdMsOf, markTrades, type TradeFacts } from "./report/marked-trades";
export { type Tally, tallyOf } from "./report/tally";
export { counted, share, shownMoney } from "./report/wording";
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
