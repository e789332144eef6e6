import type { Command } from "commander";
import type { Database } from "@/db/database";
import { COMMAND_LINE } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { Cli } from "../common/context";

interface ReportOptions {
  account?: string;
  currency?: string;
}

const MOST_NAMED = 10;

export async function chooseAccount(db: Database, named: string | undefined): Promise<string> {
  const [{ listAccounts }, { listTrades }] = await Promise.all([
    import("@/lib/features/accounts/list-accounts"),
    import("@/lib/features/history/trades/trade-store"),
  ]);
  const ids = (await listAccounts(db, COMMAND_LINE)).map(({ id }) => id);
  if (named !== undefined) {
    if (ids.includes(named)) return named;
    throw refusal("not_found", `There is no account "${named}". "countersign account list" shows them.`);
  }
  const traded: string[] = [];
  for (const account of ids) if ((await listTrades(db, { account, limit: 1 })).length > 0) traded.push(account);
  const [only, second] = traded;
  if (!only) throw refusal("not_found", 'No account has a closed trade yet. "countersign import FILE" reads a broker\'s export.');
  if (!second) return only;
  const names = traded.slice(0, MOST_NAMED).join(", ") + (traded.length > MOST_NAMED ? ", …" : "");
  throw refusal("invalid_input", `Several accounts have closed trades. Name one: ${names}.`);
}

async function run(cli: Cli, argument: string | undefined, { account: option, currency }: ReportOptions): Promise<void> {
  if (argument && option && argument !== option)
    throw refusal("invalid_input", "--account: it differs from the account named before it.");
  const [{ readLossReports }, { lossReportText }, { readConfig }] = await Promise.all([
    import("@/lib/features/history/report/read-report"),
    import("../common/loss-report-text"),
    import("@/lib/doors/runtime/config"),
  ]);
  const {
    account,
    reports: all,
    gaps,
  } = await cli.withDesk(async ({ store: { db } }) => {
    const chosen = await chooseAccount(db, argument ?? option);
    return { account: chosen, ...(await readLossReports(db, COMMAND_LINE, { account: chosen })) };
  });
  const reports = all.filter((report) => currency === undefined || report.currency === currency);
  if (all.length > 0 && reports.length === 0) {
    throw refusal(
      "invalid_input",
      `--currency: the trades of ${account} are in ${all.map((report) => report.currency).join(", ")}.`,
    );
  }
  const url = `${readConfig(cli.env).publicUrl}/history/${account}`;
  const parts = [
    `Loss report for ${account}. It describes past trades, and is not advice.`,
    ...gaps.map((gap) => `Gap: ${gap}`),
    ...reports.map(lossReportText),
    `With "countersign serve" running, see each figure's trades${reports.some(({ suggestion }) => suggestion) ? ", and replay or adopt the change," : ""} at\n${url}`,
  ];
  cli.report({
    json: { account, url, gaps, reports },
    text: reports.length > 0 ? parts.join("\n\n") : `${account} has no closed trade yet.`,
  });
}

export function register(program: Command, cli: Cli): void {
  program
    .command("report [account]")
    .description("show where an account's closed trades lost money")
    .option("--account <id>", "the same as the argument; needed only when several accounts have closed trades")
    .option("--currency <code>", "only the trades in this currency")
    .action((account: string | undefined, options: ReportOptions) => run(cli, account, options));
}
