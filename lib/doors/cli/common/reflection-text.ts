import { counted } from "@/lib/core/wording";
import type { Reflection } from "@/lib/features/memory/reflection/reflect";
import {
  BASELINE_LABEL,
  chanceLabel,
  FINDING_LABELS,
  HABIT_LABELS,
  habitLabel,
  MISTAKE_LABELS,
  moneyLabel,
  NO_MISTAKES,
  NO_STRATEGY_LABEL,
  winsLabel,
} from "@/lib/features/memory/reflection/wording";
import { table } from "./terminal";

const block = (title: string, body: string): string => `${title}\n${body.replace(/^/gm, "  ")}`;
const cut = (shown: number, total: number): string => (total > shown ? `\nand ${total - shown} more` : "");

export function reflectionText(reflection: Reflection): string {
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
