export { listLimitTargets } from "./replay/adopt-limit";
export { readHistoryOverview } from "./report/accounts";
export { pageTrades } from "./report/list-trades";
export { readLossReports } from "./report/read-report";
