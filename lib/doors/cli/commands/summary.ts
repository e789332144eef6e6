import { type Command, Option } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { REPORT_PERIODS, reportParamsSchema, reportPath, subjectNamed } from "@/lib/features/reports/params";
import { readPeriodReport } from "@/lib/features/reports/read-report";
import { sectionsOf } from "@/lib/features/reports/sections";
import type { ReportSection } from "@/lib/features/reports/sections/section";
import { cautionsOf, datesOf, titleOf } from "@/lib/features/reports/wording";
import type { Cli } from "../common/context";
import { block, lines, paragraphs, table } from "../common/terminal";
import { namedAccount } from "../common/traded-account";

interface SummaryOptions {
  account?: string;
  group?: string;
  period: string;
  date?: string;
}

function sectionText({ title, heads, numeric, rows, empty, notes }: ReportSection): string {
  const cells = rows.map(({ cells, rank }) =>
    cells.map((cell, column) => (rank === "part" && column === 0 ? "  " : "") + (typeof cell === "string" ? cell : cell.text)),
  );
  const widths = heads.map((head, column) => Math.max(head.length, ...cells.map((row) => row[column]?.length ?? 0)));
  const aligned = (row: string[]): string[] =>
    row.map((cell, column) => (numeric.includes(heads[column] ?? "") ? cell.padStart(widths[column] ?? 0) : cell));
  return block(title, rows.length > 0 ? table(aligned(heads), cells.map(aligned)) : empty, ...notes);
}

async function run(cli: Cli, argument: string | undefined, { account, group, period, date }: SummaryOptions): Promise<void> {
  const params = parseInput(reportParamsSchema, { account: namedAccount(argument, account), group, period, date });
  const report = await cli.withDesk(async ({ db, gate, store }) => {
    const [only, second] = await store.accountIds();
    const subject = subjectNamed(params) ?? (second === undefined ? subjectNamed({ account: only }) : null);
    if (!subject)
      throw refusal("invalid_input", 'Name an account, or give --group. "countersign account list" shows the accounts.');
    return readPeriodReport(db, COMMAND_LINE, { subject, period: params.period, date: params.date, nowMs: gate.clock.nowMs() });
  });
  const url = cli.config().publicUrl + reportPath(report.subject, { period: params.period, date: report.period.firstDay });
  const levels = report.evidence.length > 0 && `Evidence: ${report.evidence.join(", ")}`;
  cli.report({
    json: { ...report, url },
    text: paragraphs(
      lines(titleOf(report), datesOf(report), levels, ...cautionsOf(report)),
      ...sectionsOf(report).map(sectionText),
      url,
    ),
  });
}

export function define(command: Command, cli: Cli): void {
  command
    .option("--account <id>", "the same as the argument; needed only when there are several accounts")
    .option("--group <name>", "a group, in place of an account")
    .addOption(new Option("--period <length>", "a day, or a week from Monday").choices(REPORT_PERIODS).default("day"))
    .option("--date <day>", "any day of the period, such as 2026-03-02; today by default")
    .action((account: string | undefined, options: SummaryOptions) => run(cli, account, options));
}
