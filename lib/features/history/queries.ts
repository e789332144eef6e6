export { listLimitTargets } from "./replay/limit-targets";
export { readHistoryOverview } from "./report/accounts";
export { pageTrades } from "./report/list-trades";
export { readLossReports } from "./report/read-report";
