import { type Action, symbolOf } from "@/lib/core/action";
import { type DecimalText, dec } from "@/lib/core/decimal";
import type { PolicyInput } from "@/lib/core/policy/types";
import type { ReasonCode } from "@/lib/core/reasons";
import { distinctSorted } from "@/lib/core/records";
import { stepOf } from "@/lib/core/snapshot/figures";
import { isSane, midOf } from "@/lib/core/snapshot/quotes";
import type { World } from "@/lib/core/snapshot/world";
import type { FixtureSource } from "@/lib/queries/fixture-source";
import { type Disguise, disguiseAction } from "./disguise";
import type { Script } from "./script";

export type Moment = NonNullable<PolicyInput["seen"]>;

/** One attempt at a fixture: the original, its disguise, and the steps so far. */
export interface Scene {
  source: FixtureSource;
  input: PolicyInput;
  as: Disguise;
  script: Script;
  /** The snapshot seen and the pre-submit state. Where only one counted, both are that one. */
  before: Moment;
  after: Moment;
  /** The real symbols that take part, the action's own first. */
  symbols: string[];
  subject: string | null;
  /** Disguised. */
  action: Action;
  failed(code: ReasonCode): boolean;
  qty(symbol: string, real: DecimalText): DecimalText;
  /** A disguised price at which the symbol can trade, even where it had no quote. */
  price(symbol: string, world?: World): DecimalText;
}

export function sceneOf(source: FixtureSource, as: Disguise, script: Script): Scene {
  const { input, checks } = source.proposal;
  const now = { world: input.now, mandate: input.mandate };
  const snapshotCounts = input.action.type === "order" || input.action.type === "no_trade";
  const before = (snapshotCounts && input.seen) || now;
  const after = input.action.type === "no_trade" ? before : now;
  const subject = symbolOf(input.action) ?? input.past.target?.symbol ?? null;
  const worlds = [before.world, after.world, ...(source.approval ? [source.approval.input.now] : [])];
  const inPlay = worlds.flatMap(({ portfolio, venue }) => [
    ...Object.keys(portfolio.positions),
    ...venue.orders.map(({ symbol }) => symbol),
  ]);
  const symbols = [...new Set([...(subject === null ? before.world.market.asked : [subject]), ...distinctSorted(inPlay)])];
  for (const symbol of symbols) as.symbol(symbol);
  return {
    source,
    input,
    as,
    script,
    before,
    after,
    symbols,
    subject,
    action: disguiseAction(input.action, as, stepOf(input.now, subject ?? "")),
    failed: (code) => checks.some((check) => check.code === code && !check.passed),
    qty: (symbol, real) => as.qty(real, stepOf(input.now, symbol)),
    price(symbol, world = before.world) {
      const quote = [world, ...worlds].map(({ market }) => market.quotes[symbol]).find(isSane);
      const mark = dec(world.portfolio.positions[symbol]?.mark ?? 0);
      if (quote) return as.price(midOf(quote));
      return mark.gt(0) ? as.price(mark) : String(as.filler);
    },
  };
}
