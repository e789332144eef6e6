import type { Column } from "@/components/ui/data-table";
import type { BacktestPerformance } from "@/lib/features/research/backtest/backtest";
import { count, figure, percent } from "./figures";

export const PERFORMANCE_COLUMNS: Column<{ performance: BacktestPerformance }>[] = [
  { head: "Annual Sharpe", numeric: true, cell: ({ performance }) => figure(performance.sharpe) },
  { head: "Return", numeric: true, cell: ({ performance }) => percent(performance.totalReturnPct / 100) },
  { head: "Drawdown", numeric: true, cell: ({ performance }) => percent(performance.maxDrawdownPct / 100) },
  { head: "Trades", numeric: true, cell: ({ performance }) => count(performance.trades) },
  { head: "Win rate", numeric: true, cell: ({ performance }) => percent(performance.trades ? performance.winRate : null) },
  { head: "Profit factor", numeric: true, cell: ({ performance }) => figure(performance.profitFactor) },
];
