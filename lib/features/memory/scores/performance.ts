import { type Decimal, dec, ZERO } from "@/lib/core/decimal";
import type { RoundTrip } from "@/lib/core/trade";

type Result = { id: string; net: Decimal };

/** One strategy's results in one currency. A trade that breaks even is neither a win nor a loss. */
export interface Performance {
  strategy: string | null;
  currency: string;
  trades: number;
  wins: number;
  losses: number;
  won: Decimal;
  /** Zero or less. */
  lost: Decimal;
  best: Result;
  worst: Result;
}

export async function performanceOf(trades: AsyncIterable<RoundTrip> | Iterable<RoundTrip>): Promise<Performance[]> {
  const groups = new Map<string, Performance>();
  for await (const { id, strategy = null, currency, net: netText } of trades) {
    const net = dec(netText);
    const result = { id, net };
    const key = JSON.stringify([strategy, currency]);
    const nothing = { trades: 0, wins: 0, losses: 0, won: ZERO, lost: ZERO };
    const group = groups.get(key) ?? { strategy, currency, ...nothing, best: result, worst: result };
    groups.set(key, group);
    group.trades += 1;
    if (net.gt(0)) {
      group.wins += 1;
      group.won = group.won.plus(net);
    } else if (net.lt(0)) {
      group.losses += 1;
      group.lost = group.lost.plus(net);
    }
    if (net.gt(group.best.net)) group.best = result;
    if (net.lt(group.worst.net)) group.worst = result;
  }
  return [...groups.values()];
}
