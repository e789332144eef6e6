import { z } from "zod";
import { adviceAt, DRAWDOWN_ADVICE, NOMINAL_EQUITY } from "@/lib/features/memory/layers/affective";
import { type Habit, sizeOverKelly } from "@/lib/features/memory/layers/procedural";
import { readRecordLayers } from "@/lib/features/memory/scores/read-record";
import { accountTool, scopeOf, scopeSchema } from "./account-tool";
import { figure, figureOrNull, NO_STRATEGY, nullableNumber, nullableText } from "./fields";

const behaviorSchema = z.object({
  strategy: z.string(),
  symbol: z.string(),
  avg_hold_winners: nullableNumber.describe("Seconds."),
  avg_hold_losers: nullableNumber.describe("Seconds."),
  disposition_ratio: nullableNumber.describe("Winners' hold over losers'."),
  lot_sizing_variance: nullableNumber,
  kelly_fraction_suggested: nullableNumber,
  lot_vs_kelly_ratio: nullableNumber,
  sample_size: z.number(),
});

const behaviorOf = (habit: Habit): z.output<typeof behaviorSchema> => ({
  strategy: habit.strategy ?? NO_STRATEGY,
  symbol: habit.symbol,
  avg_hold_winners: figureOrNull(habit.winnerHoldSeconds),
  avg_hold_losers: figureOrNull(habit.loserHoldSeconds),
  disposition_ratio: figureOrNull(habit.dispositionRatio),
  lot_sizing_variance: figureOrNull(habit.qtyVariance),
  kelly_fraction_suggested: figureOrNull(habit.kellyFraction),
  lot_vs_kelly_ratio: figureOrNull(sizeOverKelly(habit)),
  sample_size: habit.sampleSize,
});

const MAX_BEHAVIORS = 100;

export const getBehavioralAnalysis = accountTool({
  name: "get_behavioral_analysis",
  title: "Read habits",
  description: "For each strategy and symbol, the most traded first: how long winners and losers are held, and how size varies.",
  effect: "reads",
  input: scopeSchema,
  output: z.union([
    z.object({ status: z.literal("ok"), count: z.number(), behaviors: z.array(behaviorSchema) }),
    z.object({ status: z.literal("no_data"), message: z.string() }),
  ]),
  async handle(caller, input) {
    const { procedural } = await readRecordLayers(caller.gate, caller.actor, await scopeOf(caller, input));
    if (procedural.length === 0) return { status: "no_data" as const, message: "No closed trade matches." };
    const behaviors = procedural.slice(0, MAX_BEHAVIORS).map(behaviorOf);
    return { status: "ok" as const, count: behaviors.length, behaviors };
  },
});

export const getAgentState = accountTool({
  name: "get_agent_state",
  title: "Read streaks and drawdown",
  description:
    "Gives the streak, confidence and drawdown that follow from closed trades. Its equity is nominal: never size from it.",
  effect: "reads",
  input: z.strictObject({}),
  output: z.object({
    status: z.literal("ok"),
    confidence_level: z.number(),
    risk_appetite: z.number(),
    drawdown_pct: z.number().describe("From 0 to 1."),
    consecutive_wins: z.number(),
    consecutive_losses: z.number(),
    current_equity: z.number(),
    peak_equity: z.number(),
    currency: nullableText,
    recommended_action: z.enum(DRAWDOWN_ADVICE),
    note: z.string(),
  }),
  async handle({ gate, actor, account }) {
    const { affective } = await readRecordLayers(gate, actor, { account });
    return {
      status: "ok" as const,
      confidence_level: figure(affective.confidence),
      risk_appetite: affective.riskAppetite,
      drawdown_pct: figure(affective.drawdown),
      consecutive_wins: affective.consecutiveWins,
      consecutive_losses: affective.consecutiveLosses,
      current_equity: figure(affective.equity),
      peak_equity: figure(affective.peakEquity),
      currency: affective.currency,
      recommended_action: adviceAt(affective.drawdown),
      note: `Equity is a nominal ${NOMINAL_EQUITY} plus recent results, not the account's money. Only the mandate limits an order.`,
    };
  },
});
