import { dec, median } from "@/lib/core/decimal";
import type { RecalledBelief, RecalledTrade, RecallOrder } from "@/lib/core/messages/outcomes";
import { DAY_MS, type IsoTime, msOf } from "@/lib/core/time";
import type { RoundTrip, Trade, TradeContext } from "@/lib/core/trade";
import { DEFAULT_CONFIDENCE } from "../layers/affective";
import type { Belief } from "../layers/semantic";

const LABELS = [
  { field: "regime", weight: 0.25 },
  { field: "volatilityRegime", weight: 0.15 },
  { field: "session", weight: 0.1 },
] as const;

/** `width` is one standard deviation, as a share of the remembered value. */
const MEASURES = [
  { field: "atrD1", weight: 0.15, width: 0.3 },
  { field: "atrH1", weight: 0.1, width: 0.3 },
  { field: "spreadAsAtrPct", weight: 0.05, width: 0.5 },
  { field: "drawdownPct", weight: 0.1, width: 0.1 },
  { field: "price", weight: 0.1, width: 0.2 },
] as const;

const NOTHING_TO_COMPARE = 0.5;

interface ConditionMatch {
  field: Exclude<keyof TradeContext, "text">;
  weight: number;
  /** From 0 to 1. */
  match: number;
}

/** One entry for each condition that both sides state. */
function compareConditions(then: TradeContext, now: TradeContext): ConditionMatch[] {
  const labels = LABELS.flatMap(({ field, weight }) =>
    then[field] && now[field] ? [{ field, weight, match: then[field] === now[field] ? 1 : 0 }] : [],
  );
  const measures = MEASURES.flatMap(({ field, weight, width }) => {
    const [was, is] = [then[field], now[field]];
    if (!was || is === undefined) return [];
    return [{ field, weight, match: Math.exp(-0.5 * ((was - is) / (width * Math.abs(was))) ** 2) }];
  });
  return [...labels, ...measures];
}

function similarityOf(compared: readonly ConditionMatch[]): number {
  if (compared.length === 0) return NOTHING_TO_COMPARE;
  const total = (part: (likeness: ConditionMatch) => number): number => compared.reduce((sum, each) => sum + part(each), 0);
  return total(({ weight, match }) => weight * match) / total(({ weight }) => weight);
}

/** The score is their product. Under `losses_first`, `Loss` stands in place of `Q`. */
type Components = ({ Q: number } | { Loss: number }) & { Sim: number; Rec: number; Conf: number; Aff: number };

interface Scored {
  score: number;
  components: Components;
  loss: boolean;
  /** The conditions that `Sim` rests on. With none it is 0.5. */
  compared: string[];
}

export interface Mood {
  /** From 0 to 1. */
  drawdown: number;
  consecutiveLosses: number;
}
export const CALM: Mood = { drawdown: 0, consecutiveLosses: 0 };

export interface ScoringContext {
  now: IsoTime;
  context: TradeContext;
  order: RecallOrder;
  mood: Mood;
}

const DRIFT_DISCOUNT = 0.7;
const outcomeWeight = (r: number): number => 1 / (1 + Math.exp((-2 * r) / 1.5));
const confidenceWeight = (confidence: number): number => 0.5 + 0.5 * Math.min(1, Math.max(0, confidence));
const ageDays = (time: IsoTime, now: IsoTime): number => Math.max(0, (msOf(now) - msOf(time)) / DAY_MS);
const productOf = (components: Components): number => Object.values(components).reduce((product, each) => product * each, 1);

const isLoss = ({ r, net }: Pick<RoundTrip, "r" | "net">): boolean => (r === null ? dec(net).lt(0) : r < 0);

function affectWeight(r: number | null, { drawdown, consecutiveLosses }: Mood): number {
  if (drawdown > 0.5) {
    if (r !== null && r < -1.5) return 1.15;
    return r !== null && r > 2 ? 1.09 : 1;
  }
  if (consecutiveLosses < 3) return 1;
  return r !== null && r > 0 ? 1.09 : 0.94;
}

/** A stand-in for R: net over the usual size of a result in the pool, among trades in the same currency. */
function relativeResultIn(pool: readonly RoundTrip[]): (trade: RoundTrip) => number {
  const usualIn = (currency: string): number => {
    const results = pool.filter((trade) => trade.currency === currency).map(({ net }) => dec(net).abs());
    return Number(median(results.filter((result) => result.gt(0))) ?? 1);
  };
  const usual = new Map([...new Set(pool.map(({ currency }) => currency))].map((currency) => [currency, usualIn(currency)]));
  return ({ net, currency }) => Number(net) / (usual.get(currency) ?? 1);
}

/** Every trade has a price, stated or not. */
const conditionsOf = ({ context, entryPrice }: RoundTrip): TradeContext => ({
  ...context,
  price: context?.price ?? (entryPrice === null ? undefined : Number(entryPrice)),
});

export function scoreTrades<Each extends RoundTrip>(
  pool: readonly Each[],
  situation: ScoringContext,
): (Scored & { trade: Each })[] {
  const { now, context, order, mood } = situation;
  const relativeResult = relativeResultIn(pool);
  return pool.map((trade) => {
    const { r, confidence = DEFAULT_CONFIDENCE } = trade;
    const compared = compareConditions(conditionsOf(trade), context);
    const shared = {
      Sim: similarityOf(compared),
      Rec: (1 + ageDays(trade.closedAt, now) / 30) ** -0.5,
      Conf: confidenceWeight(confidence),
    };
    const components: Components =
      order === "losses_first"
        ? { Loss: outcomeWeight(-(r ?? relativeResult(trade))), ...shared, Aff: 1 }
        : { Q: r === null ? confidence : outcomeWeight(r), ...shared, Aff: affectWeight(r, mood) };
    return { trade, score: productOf(components), components, loss: isLoss(trade), compared: compared.map(({ field }) => field) };
  });
}

export function scoreBelief(belief: Belief, { now, order, mood }: ScoringContext): Scored {
  const confidence = belief.confidence * (belief.drifting ? DRIFT_DISCOUNT : 1);
  const shared = {
    Sim: NOTHING_TO_COMPARE,
    Rec: (1 + ageDays(belief.updatedAt, now) / 180) ** -0.3,
    Conf: confidenceWeight(confidence),
  };
  const components: Components =
    order === "losses_first"
      ? { Loss: outcomeWeight(0), ...shared, Aff: 1 }
      : { Q: confidence, ...shared, Aff: affectWeight(null, mood) };
  return { score: productOf(components), components, loss: false, compared: [] };
}

/** At least one result in this many is a loss. */
const RESULTS_PER_LOSS = 5;

type Rankable = Pick<Scored, "score" | "loss">;

/** The best `limit`. Equal scores keep the order that they came in. */
export function rank<Each extends Rankable>(pool: readonly Each[], order: RecallOrder, limit: number): Each[] {
  const byScore = pool.toSorted((a, b) => b.score - a.score);
  const losses = byScore.filter(({ loss }) => loss);
  if (order === "losses_first") return [...losses, ...byScore.filter(({ loss }) => !loss)].slice(0, limit);

  // Weighting by outcome ranks losses last, so some places are reserved for the best of them.
  const size = Math.min(limit, pool.length);
  const chosen = new Set(losses.slice(0, Math.ceil(size / RESULTS_PER_LOSS)));
  for (const each of byScore) if (chosen.size < size) chosen.add(each);
  return byScore.filter((each) => chosen.has(each));
}

export function presentTrade({ trade, ...scored }: Scored & { trade: Trade }): RecalledTrade {
  const { id, symbol, strategy = null, direction, closedAt, entryPrice, exitPrice, net, currency, r, decisionId } = trade;
  const figures = { qty: trade.peakQty, entryPrice, exitPrice, net, currency, r };
  const notes = { regime: trade.context?.regime ?? null, reflection: trade.reflection ?? null };
  return { type: "episodic", id, symbol, strategy, direction, closedAt, ...figures, ...notes, decisionId, ...scored };
}

export function presentBelief(belief: Belief, scored: Scored): RecalledBelief {
  const { id, symbol, strategy, proposition, confidence, sampleSize, drifting } = belief;
  return { type: "semantic", id, symbol, strategy, proposition, confidence, sampleSize, drifting, ...scored };
}
