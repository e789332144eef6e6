import { COMMAND_LINE } from "@/lib/core/actor";
import { dec, rounded } from "@/lib/core/decimal";
import type { Cli } from "@/lib/doors/cli/common/context";
import { interruptible } from "@/lib/doors/cli/common/interrupt";
import { paragraphs, table } from "@/lib/doors/cli/common/terminal";
import type { BacktestPerformance } from "@/lib/features/research/backtest/backtest";
import type { EvolutionResult } from "@/lib/features/research/evolution/types";
import { ARM_LABELS, type ReplayReport } from "@/lib/features/research/model-replay/report";
import type { BacktestResult } from "@/lib/features/research/runs/backtest-worker";
import { cardOf, cardText } from "@/lib/features/research/runs/card";
import { performRun, type RunOrder } from "@/lib/features/research/runs/perform-run";
import { listRuns, readRun } from "@/lib/features/research/runs/read-runs";
import { cancelRun } from "@/lib/features/research/runs/record-run";
import { isResumable, type ResearchRun } from "@/lib/features/research/runs/run";
import type { Desk } from "@/lib/gate/desk";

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
  return paragraphs(
    table(["Arm", "Decisions", "Verdicts", "Last equity"], armRows),
    errors.length > 0 && table(["Latest errors", "Arm", "Kind", "Cause"], errorRows),
    notes.join("\n"),
    `With "countersign serve" running, read each decision at\n${links.join("\n")}`,
  );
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

function runText(run: ResearchRun, publicUrl: string): string {
  const { id, kind, label, status, summary, result } = run;
  return paragraphs(
    `${label}: ${status}. ${summary ?? ""}`,
    result !== null && kind === "evolution" && evolutionText(result as EvolutionResult),
    result !== null && kind === "backtest" && backtestText(result as BacktestResult),
    result !== null && kind === "replay" && replayText(result as ReplayReport, publicUrl),
    isResumable(run) ? `To go on: countersign research resume ${id}` : `Its card: countersign research card ${id}`,
  );
}

/** Works in this process, with progress on standard error. Ctrl-C leaves the run ready to resume. */
export async function performHere(cli: Cli, order: RunOrder): Promise<void> {
  const { dataDir, publicUrl } = cli.config();
  const run = await cli.withDesk((desk) =>
    interruptible((signal) =>
      performRun({ desk, actor: COMMAND_LINE, dataDir, signal }, order, ({ runId, done, total }) =>
        cli.note(total === 0 ? `Run ${runId}` : `${done} of ${total}`),
      ),
    ),
  );
  cli.report({ json: { ...run, state: undefined }, text: runText(run, publicUrl), failed: run.status !== "done" });
}

async function find({ db, gate }: Desk, id: string): Promise<ResearchRun> {
  return readRun(db, COMMAND_LINE, { id, nowMs: gate.clock.nowMs() });
}

export async function list(cli: Cli): Promise<void> {
  const runs = await cli.withDesk(({ db, gate }) => listRuns(db, COMMAND_LINE, { nowMs: gate.clock.nowMs() }));
  const rows = runs.map(({ id, kind, status, progress, trials, startedAt, label }) => {
    return [id, kind, status, `${progress.done}/${progress.total}`, String(trials), startedAt, label];
  });
  const header = ["Run", "Kind", "Status", "Progress", "Trials", "Started", "Label"];
  const none = "No research runs yet. Begin one with `countersign research evolve`.";
  cli.report({ json: { runs }, text: rows.length > 0 ? table(header, rows) : none });
}

export async function cancel(cli: Cli, id: string): Promise<void> {
  const { status } = await cli.withDesk(async (desk) => {
    await cancelRun(desk.gate, COMMAND_LINE, id);
    return find(desk, id);
  });
  const text = status === "cancelled" ? `Run ${id} is cancelled.` : `Run ${id} had already ended: ${status}.`;
  cli.report({ json: { id, status }, text });
}

export async function card(cli: Cli, id: string): Promise<void> {
  const json = cardOf(await cli.withDesk((desk) => find(desk, id)));
  cli.report({ json, text: cardText(json) });
}
