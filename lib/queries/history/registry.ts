import { readHistoryOverview } from "@/lib/features/history/report/accounts";
import { readLossReports } from "@/lib/features/history/report/read-report";
import { pageTrades } from "@/lib/features/history/report/list-trades";

export const HISTORY_QUERIES = { readHistoryOverview, readLossReports, pageTrades };
