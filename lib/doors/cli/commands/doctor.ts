import type { Command } from "commander";
import { checkDatabase, type Diagnosis, type Repair, repairViews } from "@/db/checks/doctor";
import { iso } from "@/lib/core/time";
import { counted } from "@/lib/core/wording";
import { readClockWarning } from "@/lib/features/clock";
import type { Cli } from "../common/context";

function describeDiagnosis({ ok, logIsSound, checked, problemCount, problems }: Diagnosis): string[] {
  const scope = `Checked ${counted(checked.events, "event")}, ${counted(checked.contents, "content")} and ${counted(checked.viewRows, "view row")}`;
  if (ok) return [`${scope}: the log is intact and every view matches it.`];
  const unlisted = problemCount - problems.length;
  return [
    `${scope}: ${counted(problemCount, "problem")}.`,
    ...problems.map(({ message }) => `  ${message}`),
    ...(unlisted > 0 ? [`  and ${unlisted.toLocaleString("en-US")} more`] : []),
    logIsSound
      ? 'The log\'s chain is intact. To rebuild the views from it, stop the server and run "countersign doctor --repair".'
      : "The record itself is damaged, so the views were not compared and cannot be repaired. Keep this file, and restore a backup.",
  ];
}

function describeRepair({ rows, backup }: Repair): string {
  return `Repaired ${counted(rows, "view row")}.${backup ? ` The database as it was is in ${backup}.` : ""}`;
}

async function doctor(cli: Cli, wantsRepair: boolean): Promise<void> {
  const check = (): Promise<Diagnosis> => cli.withDatabase({ readOnly: true }, checkDatabase);
  const found = await check();
  const repair = wantsRepair && !found.ok && found.logIsSound ? await cli.withDatabase({ readOnly: false }, repairViews) : null;
  const diagnosis = repair ? await check() : found;
  const lines = [...(repair ? [describeRepair(repair)] : []), ...describeDiagnosis(diagnosis)];
  // A wrong clock damages nothing that could be repaired, so it does not fail the check.
  const clock = diagnosis.ok ? await cli.withDatabase({ readOnly: true }, (db) => readClockWarning(db, iso(Date.now()))) : null;
  if (clock) lines.push(`${clock.title}. ${clock.advice}`);
  cli.report({ json: { ...diagnosis, repair, clock }, text: lines.join("\n"), failed: !diagnosis.ok });
}

export function define(command: Command, cli: Cli): void {
  command
    .option("--repair", "replace the view rows that differ; the log is never changed")
    .action(({ repair }: { repair?: boolean }) => doctor(cli, repair === true));
}
