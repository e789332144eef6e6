import { type Decimal, type DecimalText, dec, text } from "@/lib/core/decimal";
import type { Trade, TradeOrigin } from "@/lib/core/trade";
import { type Affect, Temper } from "./affective";
import { Conduct, type Habit } from "./procedural";
import { type Belief, Evidence } from "./semantic";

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
  evidence: Evidence;
  conduct: Conduct;
}

const bySample = (a: { sampleSize: number }, b: { sampleSize: number }): number => b.sampleSize - a.sampleSize;

/** Takes trades in the order that they closed. Its memory grows with strategies and symbols, not with trades. */
export class LayerFold {
  private count = 0;
  private withContext = 0;
  private readonly latest: Trade[] = [];
  private readonly pairings = new Map<string, Pairing>();
  private readonly temper = new Temper();
  private readonly byOrigin = { file: 0, sync: 0, gate: 0, reported: 0 };
  private readonly net = new Map<string, Decimal>();

  add(trade: Trade): void {
    const net = dec(trade.net);
    const won = net.gt(0);
    this.count += 1;
    if (trade.context) this.withContext += 1;
    if (this.latest.push(trade) > LATEST_EPISODES) this.latest.shift();
    const { evidence, conduct } = this.pairingOf(trade.strategy ?? null, trade.symbol);
    evidence.add(trade, won);
    conduct.add(trade, won);
    this.temper.add(trade, net, conduct.dispositionRatio);
    this.byOrigin[trade.origin] += 1;
    this.net.set(trade.currency, net.plus(this.net.get(trade.currency) ?? 0));
  }

  layers(): Layers {
    const pairings = [...this.pairings.values()];
    return {
      episodic: { count: this.count, withContext: this.withContext, latest: this.latest.toReversed() },
      semantic: pairings.map(({ evidence, strategy, symbol }) => evidence.belief(strategy, symbol)).sort(bySample),
      procedural: pairings.map(({ conduct, strategy, symbol }) => conduct.habit(strategy, symbol)).sort(bySample),
      affective: this.temper.affect(),
      records: {
        byOrigin: { ...this.byOrigin },
        net: Object.fromEntries([...this.net].map(([currency, total]) => [currency, text(total)])),
      },
    };
  }

  private pairingOf(strategy: string | null, symbol: string): Pairing {
    const key = JSON.stringify([strategy, symbol]);
    const pairing = this.pairings.get(key) ?? { strategy, symbol, evidence: new Evidence(), conduct: new Conduct() };
    this.pairings.set(key, pairing);
    return pairing;
  }
}

export function layersOf(oldestFirst: Iterable<Trade>): Layers {
  const fold = new LayerFold();
  for (const trade of oldestFirst) fold.add(trade);
  return fold.layers();
}
