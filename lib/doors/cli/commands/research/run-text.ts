import { dec, rounded } from "@/lib/core/decimal";
import { table } from "@/lib/doors/cli/common/terminal";
import type { BacktestPerformance } from "@/lib/features/research/backtest/performance";
import type { EvolutionResult } from "@/lib/features/research/evolution/types";
import { ARM_LABELS, type ReplayReport } from "@/lib/features/research/model-replay/report";
import type { BacktestResult } from "@/lib/features/research/runs/backtest-worker";
import { isResumable, type ResearchRun } from "@/lib/features/research/runs/run";

const ERRORS_SHOWN = 10;

function replayText({ arms, errors, notes }: ReplayReport, publicUrl: string): string {
  const armRows = arms.map(({ name, decisions, verdicts, equity }) => {
    const last = equity.at(-1);
    const byVerdict = Object.entries(verdicts).map(([verdict, count]) => `${count} ${verdict}`);
    return [ARM_LABELS[name], String(decisions), byVerdict.join(", "), last ? rounded(dec(last.value)) : "-"];
  });
  const errorRows = errors
    .slice(-ERRORS_SHOWN)
    .map(({ at, arm, kind, message }) => [at, arm, kind, message.replace(/\s+/g, " ")]);
  const links = arms.map(({ account }) => `${publicUrl}/decisions?account=${account}`);
  return [
    table(["Arm", "Decisions", "Verdicts", "Last equity"], armRows),
    errors.length > 0 && table(["Latest errors", "Arm", "Kind", "Cause"], errorRows),
    notes.join("\n"),
    `With "countersign serve" running, read each decision at\n${links.join("\n")}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

const sharpeOf = (performance: BacktestPerformance | null): string => performance?.sharpe.toFixed(2) ?? "-";

function evolutionText({ finalists }: EvolutionResult): string {
  const rows = finalists.map((one) => [
    one.candidate.name,
    ...[one.inSample, one.outOfSample, one.holdout].map(sharpeOf),
    (Math.floor(one.deflatedSharpe * 1e3) / 1e3).toFixed(3),
    one.detail,
  ]);
  if (rows.length === 0) return "No candidate made money both in and out of sample.";
  return table(["Finalist", "Sharpe in sample", "Out of sample", "Holdout", "Deflated", "Outcome"], rows);
}

function backtestText({ searched, holdout }: BacktestResult): string {
  const row = (name: string, part: BacktestPerformance): string[] => [
    name,
    String(part.trades),
    sharpeOf(part),
    ...[part.totalReturnPct, part.maxDrawdownPct, part.winRate * 100].map((percent) => `${percent.toFixed(1)}%`),
  ];
  const rows = [row("Before the holdout", searched), ...(holdout ? [row("Holdout", holdout)] : [])];
  return table(["Bars", "Trades", "Sharpe", "Return", "Drawdown", "Won"], rows);
}

export function runText(run: ResearchRun, publicUrl: string): string {
  const { id, kind, label, status, summary, result } = run;
  return [
    `${label}: ${status}. ${summary ?? ""}`,
    result && kind === "evolution" && evolutionText(result as EvolutionResult),
    result && kind === "backtest" && backtestText(result as BacktestResult),
    result && kind === "replay" && replayText(result as ReplayReport, publicUrl),
    isResumable(run) ? `To go on: countersign research resume ${id}` : `Its card: countersign research card ${id}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
