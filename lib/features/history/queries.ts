export { listLimitTargets } from "./replay/adopt-limit";
export { readHistoryOverview } from "./report/accounts";
export { pageTrades, readLossReports } from "./report/read-report";
