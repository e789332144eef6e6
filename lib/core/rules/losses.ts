import { z } from "zod";
import { type Decimal, type DecimalLike, type DecimalText, dec, max, nonNegativeDecimal, rounded, text, ZERO } from "../decimal";
import { equityIsKnown, equityOf } from "../world/figures";
import { allowedLoss, LOSS_LIMIT_KEYS, type LossTerms, lossTermsOf } from "./loss-limits";
import { finding, isAbove, type KeyDefinitions, type LimitUse, ONLY_REDUCE, type Rules, reason } from "./rule";
import type { Finding, PolicyInput } from "./types";

const LOSS_CHOICES = ["block", "close"] as const;

const percentOfEquity = nonNegativeDecimal.refine((percent) => dec(percent).lte(100), "must be at most 100");

export const LOSS_KEYS = {
  maxDailyLoss: {
    schema: nonNegativeDecimal.optional(),
    kind: "money",
    group: "Losses and stops",
    label: "Daily loss",
    help: "A larger fall in equity within a day stops entries until the next.",
    starter: { value: "200", comment: "Losses that stop new entries." },
  },
  maxDailyLossPct: {
    schema: percentOfEquity.optional(),
    kind: "percent",
    group: "Losses and stops",
    label: "Daily fall",
    help: "The daily loss limit in percent of the day's starting equity. Beside an amount, the tighter one counts.",
    example: () => "2",
    otherWords: "percent",
  },
  maxDrawdown: {
    schema: nonNegativeDecimal.optional(),
    kind: "money",
    group: "Losses and stops",
    label: "Drawdown",
    help: "A larger fall from the highest equity stops entries until resumed.",
    starter: { value: "1000" },
  },
  maxDrawdownPct: {
    schema: percentOfEquity.optional(),
    kind: "percent",
    group: "Losses and stops",
    label: "Fall from the peak",
    help: "The drawdown limit in percent of the highest equity. Beside an amount, the tighter one counts.",
    example: () => "10",
    otherWords: "percent",
  },
  onLoss: {
    schema: z.enum(LOSS_CHOICES).optional(),
    kind: "choice",
    choices: LOSS_CHOICES,
    group: "Losses and stops",
    label: "When a limit latches",
    help: "With block, the default, a loss limit only stops entries. With close, the gate also closes every position, for a group's limit too.",
    otherWords: "close flatten",
  },
} satisfies KeyDefinitions;

const lossOf = (baseline: DecimalText, equity: DecimalLike): Decimal => max(ZERO, dec(baseline).minus(equity));

function lossWithin({ now, mandate }: PolicyInput, baseline: string | null, latched: boolean, terms: LossTerms): Finding | null {
  const limit = allowedLoss(terms, baseline);
  if (limit === null) return null;
  const loss = baseline !== null && equityIsKnown(now) ? lossOf(baseline, equityOf(now, mandate)) : null;
  if (loss?.gt(limit)) return finding(false, loss, limit);
  return latched ? finding(false, "latched", limit) : loss && finding(true, loss, limit);
}

function lossUsed(baseline: string | null, equity: string | null, terms: LossTerms): LimitUse {
  const limit = allowedLoss(terms, baseline);
  // Before the first reading, a percent has no amount yet.
  if (limit === null && terms.percent !== undefined) return { actual: null, limit: terms.percent, unit: "percent" };
  return { actual: baseline === null || equity === null ? null : rounded(lossOf(baseline, equity)), limit: limit && text(limit) };
}

export const LOSS_RULES = {
  daily_loss: {
    ...reason("policy", "money", "Daily loss", "the daily loss limit was passed"),
    advice: `Entries reopen on the next trading day. ${ONLY_REDUCE}`,
    since: 1,
    keys: LOSS_LIMIT_KEYS.daily_loss,
    needs: ["lotValues"],
    keyNeeds: { maxDailyLossPct: "cash" },
    entry: (input) =>
      lossWithin(
        input,
        input.now.portfolio.dayStartEquity,
        input.now.mandate.dailyLossLatched,
        lossTermsOf(input.mandate, "daily_loss"),
      ),
    withholds: ({ world }) => world.mandate.dailyLossLatched,
    meter: {
      name: "dailyLoss",
      column: 1,
      read: ({ world, mandate, equity }) => lossUsed(world.portfolio.dayStartEquity, equity, lossTermsOf(mandate, "daily_loss")),
    },
    warnings: ({ maxDailyLoss, maxDrawdown, maxDailyLossPct, maxDrawdownPct }) => [
      isAbove(maxDailyLoss, maxDrawdown) && "maxDailyLoss is above maxDrawdown, which always latches first.",
      isAbove(maxDailyLossPct, maxDrawdownPct) && "maxDailyLossPct is above maxDrawdownPct, which always latches first.",
    ],
  },
  drawdown: {
    ...reason("policy", "money", "Drawdown", "the drawdown limit was passed"),
    advice: `Only an operator can resume the account. ${ONLY_REDUCE}`,
    since: 1,
    keys: LOSS_LIMIT_KEYS.drawdown,
    needs: ["lotValues"],
    keyNeeds: { maxDrawdownPct: "cash" },
    entry: (input) =>
      lossWithin(
        input,
        input.now.portfolio.peakEquity,
        input.now.mandate.drawdownLatched,
        lossTermsOf(input.mandate, "drawdown"),
      ),
    withholds: ({ world }) => world.mandate.drawdownLatched,
    meter: {
      name: "drawdown",
      column: 2,
      read: ({ world, mandate, equity }) => lossUsed(world.portfolio.peakEquity, equity, lossTermsOf(mandate, "drawdown")),
    },
  },
} satisfies Rules;
