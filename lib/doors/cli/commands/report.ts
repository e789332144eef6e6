import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { dec } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { counted, formatDuration } from "@/lib/core/wording";
import type { LossReport } from "@/lib/features/history/report/loss-report";
import { readLossReports } from "@/lib/features/history/report/read-report";
import {
  describeHolds,
  describeSizing,
  hourLabel,
  NO_WORST,
  SIZED_UP_MEANING,
  shownMoney,
} from "@/lib/features/history/report/wording";
import type { Cli } from "../common/context";
import { block, table } from "../common/terminal";
import { chooseAccount, namedAccount } from "../common/traded-account";

interface ReportOptions {
  account?: string;
  currency?: string;
}

const withCents = (value: string): string => (/\.\d\d/.test(value) ? value : dec(value).toFixed(2));

function worstBlock(kind: keyof typeof NO_WORST, header: string[], rows: string[][]): string {
  return block(`Worst ${kind}`, rows.length > 0 ? table([...header, "Net"], rows) : NO_WORST[kind]);
}

function lossReportText(report: LossReport): string {
  const { winners, losers, r, sizeAfterLosses: sizing, holdTimes, suggestion } = report;
  const money = (value: string): string => `${withCents(shownMoney(value))} ${report.currency}`;
  const sizedUp = sizing.sizedUpAfterStreak;
  const holds = Object.entries(holdTimes).map(
    ([side, { trades, medianMs }]) => medianMs !== null && `Median of ${trades} ${side}: ${formatDuration(medianMs)}`,
  );
  const symbols = report.worstSymbols.map(({ symbol, trades, net }) => [symbol, String(trades), money(net)]);
  const hours = report.worstHours.map(({ hour, trades, net }) => [hourLabel(hour), String(trades), money(net)]);
  const trades = report.worstTrades.map(({ symbol, closedAt, net }) => [symbol, closedAt, money(net)]);
  const limit = suggestion?.maxSizeAfterLosses;
  return [
    block(
      `${counted(report.trades, "closed trade")} in ${report.currency}, ${report.firstClosedAt.slice(0, 10)} to ${report.lastClosedAt.slice(0, 10)} UTC`,
      `Net of fees: ${money(report.net)}`,
      `${counted(winners.trades, "winner")}: ${money(winners.net)}`,
      `${counted(losers.trades, "loser")}: ${money(losers.net)}`,
      r.mean !== null && `Mean R of ${counted(r.trades, "trade")} with a known stop: ${r.mean.toFixed(2)}`,
    ),
    block(
      "Size after losses",
      describeSizing(sizing),
      sizedUp.trades > 0 && `Net of the ${counted(sizedUp.trades, "trade")} sized up after losses: ${money(sizedUp.net)}`,
      sizing.medianSize !== null && `${SIZED_UP_MEANING} The median is ${money(sizing.medianSize)}.`,
      !!limit && `The matching mandate change: maxSizeAfterLosses: { losses: ${limit.losses}, multiple: ${limit.multiple} }`,
    ),
    block("Hold times", describeHolds(holdTimes), ...holds),
    worstBlock("symbols", ["Symbol", "Trades"], symbols),
    worstBlock("hours", ["Entry hour", "Trades"], hours),
    worstBlock("trades", ["Symbol", "Closed"], trades),
  ].join("\n\n");
}

async function run(cli: Cli, argument: string | undefined, { account: option, currency }: ReportOptions): Promise<void> {
  const named = namedAccount(argument, option);
  const { account, gaps, ...found } = await cli.withDesk(async ({ db }) => {
    const chosen = await chooseAccount(db, named);
    return { account: chosen, ...(await readLossReports(db, COMMAND_LINE, { account: chosen })) };
  });
  const reports = found.reports.filter((report) => currency === undefined || report.currency === currency);
  const currencies = found.reports.map((report) => report.currency);
  if (currencies.length > 0 && reports.length === 0)
    throw refusal("invalid_input", `--currency: the trades of ${account} are in ${currencies.join(", ")}.`);
  const url = `${cli.config().publicUrl}/history/${account}`;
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

export function define(command: Command, cli: Cli): void {
  command
    .option("--account <id>", "the same as the argument; needed only when several accounts have closed trades")
    .option("--currency <code>", "only the trades in this currency")
    .action((account: string | undefined, options: ReportOptions) => run(cli, account, options));
}
