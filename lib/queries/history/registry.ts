import { readHistoryOverview } from "./accounts";
import { readLossReports } from "./report";
import { pageTrades } from "./trades";

export const HISTORY_QUERIES = { readHistoryOverview, readLossReports, pageTrades };
