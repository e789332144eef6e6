import { type Decimal, type DecimalLike, type DecimalText, dec, max, nonNegativeDecimal, rounded, ZERO } from "../decimal";
import { equityIsKnown, equityOf } from "../world/figures";
import { finding, isAbove, type KeyDefinitions, type LimitUse, ONLY_REDUCE, type Rules, reason } from "./rule";
import type { Finding, PolicyInput } from "./types";

export const LOSS_KEYS = {
  maxDailyLoss: {
    schema: nonNegativeDecimal.optional(),
    kind: "money",
    group: "Losses and stops",
    label: "Daily loss",
    help: "A larger fall in equity within a day stops entries until the next.",
    starter: { value: "200", comment: "Losses that stop new entries." },
  },
  maxDrawdown: {
    schema: nonNegativeDecimal.optional(),
    kind: "money",
    group: "Losses and stops",
    label: "Drawdown",
    help: "A larger fall from the highest equity stops entries until resumed.",
    starter: { value: "1000" },
  },
} satisfies KeyDefinitions;

const lossOf = (baseline: DecimalText, equity: DecimalLike): Decimal => max(ZERO, dec(baseline).minus(equity));

function lossWithin({ now, mandate }: PolicyInput, baseline: string | null, latched: boolean, limit?: string): Finding | null {
  if (limit === undefined) return null;
  const loss = baseline !== null && equityIsKnown(now) ? lossOf(baseline, equityOf(now, mandate)) : null;
  if (loss?.gt(limit)) return finding(false, loss, limit);
  return latched ? finding(false, "latched", limit) : loss && finding(true, loss, limit);
}

const lossUsed = (baseline: string | null, equity: string | null, limit?: string): LimitUse => ({
  actual: baseline === null || equity === null ? null : rounded(lossOf(baseline, equity)),
  limit: limit ?? null,
});

export const LOSS_RULES = {
  daily_loss: {
    ...reason("policy", "money", "Daily loss", "the daily loss limit was passed"),
    advice: `Entries reopen on the next trading day. ${ONLY_REDUCE}`,
    since: 1,
    keys: ["maxDailyLoss"],
    needs: ["lotValues"],
    entry: (input) =>
      lossWithin(input, input.now.portfolio.dayStartEquity, input.now.mandate.dailyLossLatched, input.mandate.maxDailyLoss),
    withholds: ({ world }) => world.mandate.dailyLossLatched,
    meter: {
      name: "dailyLoss",
      column: 1,
      read: ({ world, mandate, equity }) => lossUsed(world.portfolio.dayStartEquity, equity, mandate.maxDailyLoss),
    },
    warnings: ({ maxDailyLoss, maxDrawdown }) => [
      isAbove(maxDailyLoss, maxDrawdown) && "maxDailyLoss is above maxDrawdown, which always latches first.",
    ],
  },
  drawdown: {
    ...reason("policy", "money", "Drawdown", "the drawdown limit was passed"),
    advice: `Only an operator can resume the account. ${ONLY_REDUCE}`,
    since: 1,
    keys: ["maxDrawdown"],
    needs: ["lotValues"],
    entry: (input) =>
      lossWithin(input, input.now.portfolio.peakEquity, input.now.mandate.drawdownLatched, input.mandate.maxDrawdown),
    withholds: ({ world }) => world.mandate.drawdownLatched,
    meter: {
      name: "drawdown",
      column: 2,
      read: ({ world, mandate, equity }) => lossUsed(world.portfolio.peakEquity, equity, mandate.maxDrawdown),
    },
  },
} satisfies Rules;
