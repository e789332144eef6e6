import { type Decimal, type DecimalText, dec, max, text } from "../decimal";
import { allowedLoss, type LossKeys, type LossTerms, lossTermsOf, NEAR_FROM, withdrawalToExcuse } from "../rules/loss-limits";
import { type IsoTime, nextDayStart } from "../time";
import type { AccountState, Latches, Risk } from "./account-state";
import { fallsAmong, type LatchCode, type Overrun, totalOf } from "./unexplained-cash";

/** What the loss limits count from, in an account or in a group. */
export type Baselines = Pick<AccountState, "risk" | "unexplained">;

export const endOfDay = (risk: Risk | null, timezone: string, now: IsoTime): IsoTime =>
  risk !== null && now < risk.dayEndsAt ? risk.dayEndsAt : nextDayStart(now, timezone);

export function riskAfterReading(risk: Risk | null, timezone: string, equity: DecimalText, now: IsoTime): Risk {
  return {
    equity,
    readAt: now,
    dayStartEquity: risk !== null && now < risk.dayEndsAt ? risk.dayStartEquity : (risk?.equity ?? equity),
    dayEndsAt: endOfDay(risk, timezone, now),
    peakEquity: text(max(dec(equity), dec(risk?.peakEquity ?? equity))),
  };
}

interface LossLimit {
  code: LatchCode;
  terms: LossTerms;
  /** The equity that the loss counts from. */
  from: DecimalText;
  limit: DecimalText;
  loss: Decimal;
  latched: boolean;
  until: IsoTime | null;
}

function lossLimitsOf(keys: LossKeys, latches: Latches, risk: Risk): LossLimit[] {
  const limits = [
    { code: "daily_loss", from: risk.dayStartEquity, latched: latches.dailyLoss, until: risk.dayEndsAt },
    { code: "drawdown", from: risk.peakEquity, latched: latches.drawdown, until: null },
  ] as const;
  return limits.flatMap((each) => {
    const terms = lossTermsOf(keys, each.code);
    const limit = allowedLoss(terms, each.from);
    return limit === null ? [] : { ...each, terms, limit: text(limit), loss: dec(each.from).minus(risk.equity) };
  });
}

/** Whether a loss limit is near in `reading`, and was not in the one before. */
export function nearsLossLimit(keys: LossKeys, latches: Latches, before: Risk, reading: Risk): boolean {
  const nearIn = (risk: Risk): LatchCode[] =>
    lossLimitsOf(keys, latches, risk).flatMap(({ code, loss, limit }) => (loss.gte(dec(limit).times(NEAR_FROM)) ? code : []));
  return nearIn(reading).some((code) => !nearIn(before).includes(code));
}

/** With more than this, a latch stays shut whatever is explained. */
const MAX_OVERRUNS = 200;

/** The readings that hold a latch shut, while unexplained falls alone could account for each. Undefined once one stands without them. */
function overrunsOf(state: Baselines, risk: Risk, { code, terms, from, limit, loss, latched }: LossLimit): Overrun[] | undefined {
  const earlier = latched ? state.risk?.overruns?.[code] : loss.gt(limit) ? [] : undefined;
  if (!earlier || loss.lte(limit)) return earlier;

  const falls = fallsAmong(state.unexplained).filter(({ dayEndsAt }) => code === "drawdown" || dayEndsAt === risk.dayEndsAt);
  const upTo = falls.at(-1)?.id ?? 0;
  // Without a fall, the highest reading since it might have been the peak.
  const sinceFalls = falls.map(({ id, highSince }) => ({ after: id, from: highSince ?? risk.equity }));
  const found = [{ after: 0, from }, ...(code === "drawdown" ? sinceFalls : [])]
    .map((each): Overrun => ({ after: each.after, upTo, amount: text(withdrawalToExcuse(terms, each.from, risk.equity)) }))
    .filter(({ amount }) => dec(amount).gt(0));
  const standsAlone = ({ after, amount }: Overrun): boolean =>
    totalOf(falls.filter(({ id }) => id > after))
      .abs()
      .lt(amount);
  if (found.some(standsAlone)) return undefined;

  const worst = new Map<string, Overrun>();
  for (const each of [...earlier, ...found]) {
    const key = `${each.after} ${each.upTo}`;
    if (dec(each.amount).gt(worst.get(key)?.amount ?? 0)) worst.set(key, each);
  }
  // No fall lies in this range, so nothing opens the latch. It is still in doubt, so `onLoss` does not close for it.
  return worst.size > MAX_OVERRUNS ? [{ after: 0, upTo: 0, amount: text(loss) }] : [...worst.values()];
}

export interface CheckedReading {
  /** With the overruns of the latches that are in doubt. */
  risk: Risk;
  /** The limits that it latches, and those whose latch it opens. */
  fresh: LossLimit[];
  reopened: LossLimit[];
  /** It sets a latch that unexplained cash cannot account for, or shows that it cannot account for one that was in doubt. */
  isCertainLoss: boolean;
  /** Those latches. */
  certain: LatchCode[];
}

/** Holds a new reading against both loss limits. `before` is as it stood until then. */
export function checkReading(before: Baselines, keys: LossKeys, latches: Latches, reading: Risk): CheckedReading {
  const limits = lossLimitsOf(keys, latches, reading).map((limit) => ({
    ...limit,
    overruns: overrunsOf(before, reading, limit),
  }));
  const fresh = limits.filter(({ latched, loss, limit }) => !latched && loss.gt(limit));
  const inDoubt = limits.filter(({ overruns }) => overruns?.length);
  const overruns = Object.fromEntries(inDoubt.map((each) => [each.code, each.overruns]));
  const wasInDoubt = ({ code, latched }: LossLimit): boolean => latched && before.risk?.overruns?.[code] !== undefined;
  const certain = limits.filter((each) => !each.overruns && (fresh.includes(each) || wasInDoubt(each))).map(({ code }) => code);
  return {
    risk: inDoubt.length > 0 ? { ...reading, overruns } : reading,
    fresh,
    reopened: limits.filter((each) => each.overruns?.length === 0),
    isCertainLoss: certain.length > 0,
    certain,
  };
}
