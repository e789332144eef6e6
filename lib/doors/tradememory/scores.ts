import { z } from "zod";
import { scoreDecision, scoreLegitimacy } from "@/lib/features/memory/scores/score-strategy";
import { accountTool, knownSymbol } from "./account-tool";
import { atr, direction, figure, figureOrNull, prose, regime, strategy, symbol } from "./fields";

const NO_AUTHORITY = "It changes no limit, and the gate does not read it.";
const LEGITIMACY_WARNING =
  "Not validated. This score counts past trades, streak and drawdown on fixed thresholds, and ignores whether the strategy " +
  `wins: one that loses can score "full". ${NO_AUTHORITY}`;
const DQS_WARNING =
  "TradeMemory's authors call the validation of this score invalid: their gated agent skipped 97% of trades, and 0 of 100 " +
  `experiments passed the deflated Sharpe test. Do not size or skip a trade by it. ${NO_AUTHORITY}`;

const verdictFields = {
  position_multiplier: z.number(),
  recommendation: z.string(),
  context: z.record(z.string(), z.unknown()),
  validated: z.boolean(),
  warning: z.string(),
};

export const checkTradeLegitimacy = accountTool({
  name: "check_trade_legitimacy",
  title: "Score experience",
  description: "Scores from 0 to 1 how much experience a strategy has. It is not validated, and permits nothing.",
  effect: "reads",
  input: z.strictObject({
    strategy_name: strategy,
    symbol: symbol.default("XAUUSD"),
    current_regime: regime,
    current_atr_d1: atr,
  }),
  output: z.object({
    legitimacy_score: z.number(),
    tier: z.enum(["full", "reduced", "skip"]),
    factors: z.record(z.string(), z.number()),
    ...verdictFields,
  }),
  async handle(caller, input) {
    const { gate, actor, account } = caller;
    const asked = { strategy: input.strategy_name, symbol: await knownSymbol(caller, input.symbol) };
    const question = { account, ...asked, context: { regime: input.current_regime } };
    const { score, tier, multiplier, factors, record, winRate } = await scoreLegitimacy(gate, actor, question);
    return {
      legitimacy_score: score,
      tier,
      position_multiplier: multiplier,
      factors,
      recommendation: `The tier is "${tier}", on a sample of ${record.trades}. It is no forecast: recall your losses first.`,
      context: {
        ...asked,
        regime: input.current_regime ?? null,
        atr_d1: input.current_atr_d1 ?? null,
        total_trades: record.trades,
        regime_trades: record.regimeTrades,
        win_rate: figureOrNull(winRate),
        consecutive_losses: record.consecutiveLosses,
        drawdown_pct: figure(100 * record.drawdown, 2),
      },
      validated: false,
      warning: LEGITIMACY_WARNING,
    };
  },
});

export const computeDqs = accountTool({
  name: "compute_dqs",
  title: "Score a decision",
  description: "TradeMemory's decision quality score, from 0 to 10. Its authors call its validation invalid. It permits nothing.",
  effect: "reads",
  input: z.strictObject({
    symbol,
    strategy_name: strategy,
    direction,
    proposed_lot_size: z.number().positive().default(0.1),
    market_context: prose.default(""),
    context_regime: regime,
    context_atr_d1: atr,
  }),
  output: z.object({
    dqs_score: z.number(),
    tier: z.enum(["go", "caution", "skip"]),
    factors: z.record(z.string(), z.object({ score: z.number(), max: z.number(), description: z.string() })),
    ...verdictFields,
  }),
  async handle(caller, input) {
    const { gate, actor, account } = caller;
    const asked = { strategy: input.strategy_name, symbol: await knownSymbol(caller, input.symbol) };
    const question = { account, ...asked, context: { regime: input.context_regime, atrD1: input.context_atr_d1 } };
    const { score, tier, multiplier, factors } = await scoreDecision(gate, actor, question, input.proposed_lot_size);
    return {
      dqs_score: score,
      tier,
      position_multiplier: multiplier,
      factors,
      recommendation: `The tier is "${tier}", but the score's validation is invalid. Do not act on it.`,
      context: {
        ...asked,
        direction: input.direction,
        proposed_lot: input.proposed_lot_size,
        regime: input.context_regime ?? null,
        atr_d1: input.context_atr_d1 ?? null,
      },
      validated: false,
      warning: DQS_WARNING,
    };
  },
});
