import { type Decimal, type DecimalLike, type DecimalText, dec, max, min, ZERO } from "../decimal";

/** A limit on a fall in equity, as an amount, a percent of what it falls from, both or neither. */
export interface LossTerms {
  amount?: DecimalText;
  percent?: DecimalText;
}

/** The two keys of each loss limit, by its code. */
export const LOSS_LIMIT_KEYS = {
  daily_loss: ["maxDailyLoss", "maxDailyLossPct"],
  drawdown: ["maxDrawdown", "maxDrawdownPct"],
} as const;

export type LossCode = keyof typeof LOSS_LIMIT_KEYS;
export type LossKeys = Partial<Record<(typeof LOSS_LIMIT_KEYS)[LossCode][number], DecimalText>>;

export function lossTermsOf(limits: LossKeys, code: LossCode): LossTerms {
  const [amount, percent] = LOSS_LIMIT_KEYS[code];
  return { amount: limits[amount], percent: limits[percent] };
}

export const limitsLoss = (limits: LossKeys, code: LossCode): boolean =>
  LOSS_LIMIT_KEYS[code].some((key) => limits[key] !== undefined);

/** The share of a limit from which a person is told that it is near. */
export const NEAR_FROM = "0.8";

const shareOf = (percent: DecimalText): Decimal => dec(percent).times("0.01");

/** The most that may be lost from this baseline: the tighter of the two terms. A percent needs a baseline. */
export function allowedLoss({ amount, percent }: LossTerms, baseline: DecimalLike | null): Decimal | null {
  const byPercent = percent === undefined || baseline === null ? null : max(ZERO, dec(baseline)).times(shareOf(percent));
  if (amount === undefined) return byPercent;
  return byPercent ? min(byPercent, dec(amount)) : dec(amount);
}

const ROUND_UP = 3;
const PLACES = 18;

/**
 * How much of a loss would have to be a withdrawal for the limit to hold, or 0 if it holds. That is
 * more than the excess over a percent, because a withdrawal lowers the baseline and so the limit too.
 */
export function withdrawalToExcuse({ amount, percent }: LossTerms, baseline: DecimalLike, equity: DecimalLike): Decimal {
  const loss = dec(baseline).minus(equity);
  const overAmount = amount === undefined ? ZERO : max(ZERO, loss.minus(amount));
  if (percent === undefined || loss.lte(allowedLoss({ percent }, baseline) ?? loss)) return overAmount;
  // With nothing left, no percent allows any loss.
  if (dec(equity).lte(0)) return loss;
  const kept = dec(1).minus(shareOf(percent));
  return max(overAmount, dec(baseline).minus(dec(equity).div(kept)).round(PLACES, ROUND_UP));
}
