import { type Decimal, type DecimalText, dec, text } from "@/lib/core/decimal";
import type { Trade, TradeOrigin } from "@/lib/core/trade";
import { type Affect, AffectAccumulator } from "./affective";
import { type Habit, HabitAccumulator } from "./procedural";
import { type Belief, BeliefAccumulator } from "./semantic";

const LATEST_EPISODES = 10;

export const LAYER_NAMES = ["episodic", "semantic", "procedural", "affective", "trade_records"] as const;

/** None of it is stored: it follows from the closed trades, and they from the log. */
export interface Layers {
  /** `latest` is newest first. */
  episodic: { count: number; withContext: number; latest: Trade[] };
  /** One per strategy and symbol, the most traded first. */
  semantic: Belief[];
  procedural: Habit[];
  affective: Affect;
  records: { byOrigin: Record<TradeOrigin, number>; net: Record<string, DecimalText> };
}

interface Pairing {
  strategy: string | null;
  symbol: string;
  beliefs: BeliefAccumulator;
  habits: HabitAccumulator;
}

const bySample = (a: { sampleSize: number }, b: { sampleSize: number }): number => b.sampleSize - a.sampleSize;

/** Takes trades in the order that they closed. Its memory grows with strategies and symbols, not with trades. */
export class LayerAccumulator {
  private count = 0;
  private withContext = 0;
  private readonly latest: Trade[] = [];
  private readonly pairings = new Map<string, Pairing>();
  private readonly affects = new AffectAccumulator();
  private readonly byOrigin = { file: 0, sync: 0, gate: 0, reported: 0 };
  private readonly net = new Map<string, Decimal>();

  add(trade: Trade): void {
    const net = dec(trade.net);
    const won = net.gt(0);
    this.count += 1;
    if (trade.context) this.withContext += 1;
    if (this.latest.push(trade) > LATEST_EPISODES) this.latest.shift();
    const { beliefs, habits } = this.pairingOf(trade.strategy ?? null, trade.symbol);
    beliefs.add(trade, won);
    habits.add(trade, won);
    this.affects.add(trade, net, habits.dispositionRatio);
    this.byOrigin[trade.origin] += 1;
    this.net.set(trade.currency, net.plus(this.net.get(trade.currency) ?? 0));
  }

  layers(): Layers {
    const pairings = [...this.pairings.values()];
    return {
      episodic: { count: this.count, withContext: this.withContext, latest: this.latest.toReversed() },
      semantic: pairings.map(({ beliefs, strategy, symbol }) => beliefs.belief(strategy, symbol)).sort(bySample),
      procedural: pairings.map(({ habits, strategy, symbol }) => habits.habit(strategy, symbol)).sort(bySample),
      affective: this.affects.affect(),
      records: {
        byOrigin: { ...this.byOrigin },
        net: Object.fromEntries([...this.net].map(([currency, total]) => [currency, text(total)])),
      },
    };
  }

  private pairingOf(strategy: string | null, symbol: string): Pairing {
    const key = JSON.stringify([strategy, symbol]);
    const pairing = this.pairings.get(key) ?? {
      strategy,
      symbol,
      beliefs: new BeliefAccumulator(),
      habits: new HabitAccumulator(),
    };
    this.pairings.set(key, pairing);
    return pairing;
  }
}

export function memoryLayersOf(oldestFirst: Iterable<Trade>): Layers {
  const accumulator = new LayerAccumulator();
  for (const trade of oldestFirst) accumulator.add(trade);
  return accumulator.layers();
}
