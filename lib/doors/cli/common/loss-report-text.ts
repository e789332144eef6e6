import { dec } from "@/lib/core/decimal";
import { formatDuration } from "@/lib/core/duration";
import { counted } from "@/lib/core/wording";
import type { LossReport } from "@/lib/features/history/report/loss-report";
import {
  describeHolds,
  describeSizing,
  hourLabel,
  NO_WORST,
  SIZED_UP_MEANING,
  shownMoney,
} from "@/lib/features/history/report/wording";
import { table } from "./terminal";

const withCents = (value: string): string => (/\.\d\d/.test(value) ? value : dec(value).toFixed(2));

const block = (title: string, ...lines: (string | false | null)[]): string =>
  [title, ...lines.flatMap((line) => (line ? line.split("\n").map((part) => `  ${part}`) : []))].join("\n");

function worstBlock(kind: keyof typeof NO_WORST, header: string[], rows: string[][]): string {
  return block(`Worst ${kind}`, rows.length > 0 ? table([...header, "Net"], rows) : NO_WORST[kind]);
}

export function lossReportText(report: LossReport): string {
  const { winners, losers, r, sizeAfterLosses: sizing, holdTimes, suggestion } = report;
  const money = (value: string): string => `${withCents(shownMoney(value))} ${report.currency}`;
  const sizedUp = sizing.sizedUpAfterStreak;
  const holds = Object.entries(holdTimes).map(
    ([side, { trades, medianMs }]) => medianMs !== null && `Median of ${trades} ${side}: ${formatDuration(medianMs)}`,
  );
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
    worstBlock(
      "symbols",
      ["Symbol", "Trades"],
      report.worstSymbols.map(({ symbol, trades, net }) => [symbol, String(trades), money(net)]),
    ),
    worstBlock(
      "hours",
      ["Entry hour", "Trades"],
      report.worstHours.map(({ hour, trades, net }) => [hourLabel(hour), String(trades), money(net)]),
    ),
    worstBlock(
      "trades",
      ["Symbol", "Closed"],
      report.worstTrades.map(({ symbol, closedAt, net }) => [symbol, closedAt, money(net)]),
    ),
  ].join("\n\n");
}
