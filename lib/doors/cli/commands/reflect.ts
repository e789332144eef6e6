import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { counted } from "@/lib/core/wording";
import { reflectionParamsSchema } from "@/lib/features/memory/reflection/period";
import { readReflections } from "@/lib/features/memory/reflection/read-reflections";
import type { Reflection } from "@/lib/features/memory/reflection/reflect";
import {
  BASELINE_LABEL,
  chanceLabel,
  FINDING_LABELS,
  HABIT_LABELS,
  habitLabel,
  METHOD,
  MISTAKE_LABELS,
  moneyLabel,
  NO_MISTAKES,
  NO_STRATEGY_LABEL,
  periodLabel,
  winsLabel,
} from "@/lib/features/memory/reflection/wording";
import type { Cli } from "../common/context";
import { block, table } from "../common/terminal";
import { chooseAccount, namedAccount } from "../common/traded-account";

interface ReflectOptions {
  account?: string;
  period?: string;
  date?: string;
  timezone?: string;
}

const cut = (shown: number, total: number): string => (total > shown ? `\nand ${total - shown} more` : "");

function reflectionText(reflection: Reflection): string {
  const { currency, period: whole, mistakeTotal } = reflection;
  const drift = reflection.drift.map(({ habit, finding, period, baseline, chance }) => [
    HABIT_LABELS[habit],
    FINDING_LABELS[finding],
    habitLabel(habit, period, currency),
    habitLabel(habit, baseline, currency),
    chanceLabel(chance),
  ]);
  const strategies = reflection.strategies.map(({ strategy, finding, period, baseline, chance }) => [
    strategy ?? NO_STRATEGY_LABEL,
    FINDING_LABELS[finding],
    moneyLabel(period.net, currency),
    winsLabel(period),
    winsLabel(baseline),
    chanceLabel(chance),
  ]);
  const mistakes = reflection.mistakes.map(({ closedAt, symbol, net, kinds }) => [
    closedAt,
    symbol,
    moneyLabel(net, currency),
    kinds.map((kind) => MISTAKE_LABELS[kind]).join("; "),
  ]);
  return [
    `Net ${moneyLabel(whole.net, currency)}. Won ${winsLabel(whole)}. Most losses in a row: ${whole.longestLosingStreak}.`,
    block("Drift in behaviour (medians)", table(["Habit", "Finding", "This period", BASELINE_LABEL, "Chance"], drift)),
    block(
      "Decay of strategies",
      table(["Strategy", "Finding", "Net", "Won", `Won, ${BASELINE_LABEL}`, "Chance"], strategies) +
        cut(strategies.length, reflection.strategyCount),
    ),
    mistakes.length === 0
      ? block("Mistakes", NO_MISTAKES)
      : block(
          `Mistakes: ${counted(mistakeTotal.trades, "trade")}, ${moneyLabel(mistakeTotal.net, currency)}`,
          table(["Closed", "Symbol", "Net", "Why it is listed"], mistakes) + cut(mistakes.length, mistakeTotal.trades),
        ),
  ].join("\n\n");
}

async function run(cli: Cli, argument: string | undefined, { account: option, ...flags }: ReflectOptions): Promise<void> {
  const named = namedAccount(argument, option);
  const when = parseInput(reflectionParamsSchema.omit({ account: true }), flags);
  const { account, view } = await cli.withDesk(async ({ db }) => {
    const chosen = await chooseAccount(db, named);
    return { account: chosen, view: await readReflections(db, COMMAND_LINE, { ...when, account: chosen }) };
  });
  if (!view) {
    const json = { account, period: null, reflections: [], earlier: null, later: null, gaps: [] };
    return cli.report({ json, text: `${account} has no closed trade yet.` });
  }
  const body =
    view.reflections.length > 0
      ? [...view.reflections.map(reflectionText), METHOD]
      : [`No trade closed in this period. For one that has a trade, give --date ${view.earlier ?? view.later}.`];
  const title = `The ${view.period.kind} reflection for ${account}, ${periodLabel(view.period)}`;
  cli.report({ json: { account, ...view }, text: [title, ...view.gaps.map((gap) => `Gap: ${gap}`), ...body].join("\n\n") });
}

export function define(command: Command, cli: Cli): void {
  command
    .option("--account <id>", "the same as the argument; needed only when several accounts have closed trades")
    .option("--period <period>", "daily, weekly or monthly (default: weekly)")
    .option("--date <day>", "any day of the period, such as 2026-03-02 (default: that of the latest closed trade)")
    .option("--timezone <zone>", "where days start (default: UTC)")
    .action((account: string | undefined, options: ReflectOptions) => run(cli, account, options));
}
