import { counted } from "@/lib/core/wording";
import { findingOf } from "@/lib/features/research/validate/finding";
import { DISCLAIMER, type Validation } from "@/lib/features/research/validate/validate";
import type { TestVerdict } from "@/lib/features/research/validate/verdict";
import { table } from "./terminal";

const ratio = (value: number | null): string => value?.toFixed(2) ?? "-";
const years = (value: number | null): string => (value === null ? "no length is enough" : `${value.toFixed(2)} years`);
const word = (verdict: TestVerdict): string => (verdict === "INSUFFICIENT_DATA" ? "too little data" : verdict);

function section(title: string, verdict: TestVerdict, body: string): string {
  const heading = `${title}: ${word(verdict)}`;
  return body === "" ? heading : `${heading}\n${body.replace(/^/gm, "  ")}`;
}

export function validationText(validation: Validation): string {
  const { name, unit, stats, tests, notes } = validation;
  const { deflation, walkForward, regimes, crossValidation } = tests;
  const amount = (value: number, places = 2): string =>
    unit === "money" ? value.toFixed(2) : `${(100 * value).toFixed(places)}%`;
  const dates = stats.from && stats.to ? `, ${stats.from.slice(0, 10)} to ${stats.to.slice(0, 10)}` : "";
  const { splits, profitable, purge, embargo, overfitProbability } = crossValidation;
  const windows = walkForward.windows.map(({ from, to, start, inSample, outOfSample }) => [
    `${from}-${to}`,
    start?.slice(0, 10) ?? "-",
    ratio(inSample),
    ratio(outOfSample),
  ]);
  const byRegime = regimes.regimes.map(({ regime, observations, mean, sharpe, verdict }) => [
    regime,
    String(observations),
    amount(mean, 3),
    ratio(sharpe),
    word(verdict),
  ]);
  const overfit = overfitProbability === null ? "" : `\nProbability of backtest overfitting: ${ratio(overfitProbability)}.`;
  return [
    `${name}\n${findingOf(validation)}`,
    `${stats.observations} periods (${years(stats.years)}${dates}). Total ${amount(stats.total)}, largest drawdown ${amount(stats.maxDrawdown)}.`,
    section(
      "Deflated Sharpe ratio",
      deflation.verdict,
      table(
        [`Confidence that it beats ${deflation.benchmarkSharpe}`, deflation.probabilistic.toFixed(4)],
        [
          [`After ${counted(deflation.trials, "trial")}`, `${deflation.deflated.toFixed(4)} (0.95 passes)`],
          ["Sharpe ratio expected from luck", ratio(deflation.luckSharpe)],
          ["Minimum backtest length", years(deflation.minBacktestYears)],
          ["Minimum track record", years(deflation.minTrackRecordYears)],
        ],
      ),
    ),
    section(
      "Walk-forward",
      walkForward.verdict,
      windows.length ? table(["Periods", "From", "Sharpe before", "Sharpe in test"], windows) : "",
    ),
    section(
      `Regimes, by ${regimes.basis}`,
      regimes.verdict,
      byRegime.length ? table(["Regime", "Count", "Mean", "Sharpe", ""], byRegime) : "",
    ),
    section(
      "Purged cross-validation",
      crossValidation.verdict,
      splits.length
        ? `${profitable} of ${splits.length} splits gained in both training and test (purge ${purge}, embargo ${embargo}).${overfit}`
        : "",
    ),
    [...notes, DISCLAIMER].join("\n"),
  ].join("\n\n");
}
