import { dec, rounded } from "@/lib/core/decimal";
import { table } from "@/lib/doors/cli/common/terminal";
import { ARM_LABELS, type ReplayReport } from "@/lib/features/research/model-replay/report";

const ERRORS_SHOWN = 10;

export function replayText({ arms, errors, notes }: ReplayReport, publicUrl: string): string {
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
