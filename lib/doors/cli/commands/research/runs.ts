import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import type { Cli } from "@/lib/doors/cli/common/context";
import { table } from "@/lib/doors/cli/common/terminal";
import type { Run } from "@/lib/features/research/runs/run";
import type { Desk } from "@/lib/gate/desk";
import { performHere } from "./run-options";

async function find({ db, gate }: Desk, id: string): Promise<Run> {
  const { readRun } = await import("@/lib/features/research/runs/read-runs");
  return readRun(db, COMMAND_LINE, { id, nowMs: gate.clock.nowMs() });
}

async function list(cli: Cli): Promise<void> {
  const { listRuns } = await import("@/lib/features/research/runs/read-runs");
  const runs = await cli.withDesk(({ db, gate }) => listRuns(db, COMMAND_LINE, { nowMs: gate.clock.nowMs() }));
  const rows = runs.map(({ id, kind, status, progress, trials, startedAt, label }) => {
    return [id, kind, status, `${progress.done}/${progress.total}`, String(trials), startedAt, label];
  });
  const header = ["Run", "Kind", "Status", "Progress", "Trials", "Started", "Label"];
  const none = "No research runs yet. Begin one with `countersign research evolve`.";
  cli.report({ json: { runs }, text: rows.length > 0 ? table(header, rows) : none });
}

async function cancel(cli: Cli, id: string): Promise<void> {
  const { cancelRun } = await import("@/lib/features/research/runs/record-run");
  const { status } = await cli.withDesk(async (desk) => {
    await cancelRun(desk.gate, COMMAND_LINE, id);
    return find(desk, id);
  });
  const text = status === "cancelled" ? `Run ${id} is cancelled.` : `Run ${id} had already ended: ${status}.`;
  cli.report({ json: { id, status }, text });
}

async function card(cli: Cli, id: string): Promise<void> {
  const { cardOf, cardText } = await import("@/lib/features/research/runs/card");
  const json = cardOf(await cli.withDesk((desk) => find(desk, id)));
  cli.report({ json, text: cardText(json) });
}

export function addRuns(research: Command, cli: Cli): void {
  research
    .command("runs")
    .description("list the newest runs")
    .action(() => list(cli));
  research
    .command("resume <id>")
    .description("go on with a run that was cancelled, was interrupted or failed")
    .action((id: string) => performHere(cli, { resume: id }));
  research
    .command("cancel <id>")
    .description("stop a run, whichever process works on it")
    .action((id: string) => cancel(cli, id));
  research
    .command("card <id>")
    .description("print a run's data, timing, model, mandate, trials and evidence level")
    .action((id: string) => card(cli, id));
}
