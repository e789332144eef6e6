import type { BacktestPerformance } from "@/lib/features/research/backtest/performance";
import type { Column } from "./figure-table";
import { count, figure, percent } from "./figures";

export const PERFORMANCE_COLUMNS: Column<{ performance: BacktestPerformance }>[] = [
  { head: "Annual Sharpe", cell: ({ performance }) => figure(performance.sharpe) },
  { head: "Return", cell: ({ performance }) => percent(performance.totalReturnPct / 100) },
  { head: "Drawdown", cell: ({ performance }) => percent(performance.maxDrawdownPct / 100) },
  { head: "Trades", cell: ({ performance }) => count(performance.trades) },
  { head: "Win rate", cell: ({ performance }) => percent(performance.trades ? performance.winRate : null) },
  { head: "Profit factor", cell: ({ performance }) => figure(performance.profitFactor) },
];
