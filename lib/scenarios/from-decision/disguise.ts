import type { Action } from "@/lib/core/action";
import { type DecimalLike, type DecimalText, dec, text } from "@/lib/core/decimal";
import type { Mandate } from "@/lib/core/mandate";

/** The request that a cancel names. */
export const TARGET = "target";
const MAX_PLACES = 18;

export interface Scale {
  price: DecimalText;
  qty: DecimalText;
  filler: number;
  /** Significant digits kept. Null keeps every proportion exactly, for a decision that sat on a limit. */
  digits: number | null;
}

/** The only way that a name or an amount of the original gets into a fixture. */
export interface Disguise {
  /** For amounts that the original never had. Scaling a constant instead would give the scale away. */
  filler: number;
  symbol(real: string): string;
  price(real: DecimalLike): DecimalText;
  money(real: DecimalLike): DecimalText;
  /** A whole number of steps stays one, and a quantity that is off the step stays off it. */
  qty(real: DecimalLike, realStep: DecimalText): DecimalText;
  step(real: DecimalText): DecimalText;
}

export function disguiseAt({ price, qty, filler, digits }: Scale, taken: ReadonlySet<string>): Disguise {
  const names = new Map<string, string>();
  let count = 0;
  const scaled = (real: DecimalLike, factor: DecimalLike): DecimalText => {
    const exact = dec(real).times(factor);
    return text((digits === null ? exact : exact.prec(digits)).round(MAX_PLACES));
  };
  return {
    filler,
    symbol(real) {
      while (!names.has(real)) if (!taken.has(`SYM${++count}`)) names.set(real, `SYM${count}`);
      return names.get(real) ?? "";
    },
    price: (real) => scaled(real, price),
    money: (real) => scaled(real, dec(price).times(qty)),
    qty(real, step) {
      const value = dec(scaled(real, qty));
      if (digits === null) return text(value);
      const whole = value.minus(value.mod(step));
      return text(dec(real).mod(step).eq(0) ? whole : whole.plus(dec(step).times("0.5")));
    },
    step: (real) => (digits === null ? scaled(real, qty) : real),
  };
}

const given = <Value>(value: DecimalText | undefined, change: (value: DecimalText) => Value): Value | undefined =>
  value === undefined ? undefined : change(value);

export function disguiseAction(action: Action, as: Disguise, step: DecimalText): Action {
  const qty = (real: DecimalText): DecimalText => as.qty(real, step);
  switch (action.type) {
    case "order":
      return {
        type: "order",
        symbol: as.symbol(action.symbol),
        side: action.side,
        qty: given(action.qty, qty),
        notional: given(action.notional, as.money),
        limitPrice: given(action.limitPrice, as.price),
        stopLoss: given(action.stopLoss, as.price),
        takeProfit: given(action.takeProfit, as.price),
        timeInForce: action.timeInForce,
      };
    case "close":
      return { type: "close", symbol: as.symbol(action.symbol), qty: given(action.qty, qty) };
    case "set_stop":
      return { type: "set_stop", symbol: as.symbol(action.symbol), stopLoss: as.price(action.stopLoss) };
    case "cancel":
      return { type: "cancel", requestId: TARGET, leg: action.leg };
    case "no_trade":
      return { type: "no_trade" };
  }
}

/** A key that is added to the mandate does not compile until it is given a treatment here. */
const TREATMENT: Record<Exclude<keyof Mandate, "symbols">, "keep" | "drop" | "money" | "qty"> = {
  instructions: "drop",
  timezone: "drop",
  settleGraceSeconds: "drop",
  maxOrderNotional: "money",
  maxPositionNotional: "money",
  maxDailyLoss: "money",
  maxDrawdown: "money",
  approvalNotional: "money",
  maxPositionQty: "qty",
  onBreach: "keep",
  allowShort: "keep",
  maxConcentrationPct: "keep",
  maxSizeAfterLosses: "keep",
  maxOpenOrders: "keep",
  maxEntriesPerWeek: "keep",
  approvalTtlSeconds: "keep",
  requireStop: "keep",
  stopRangeBps: "keep",
  maxPriceMoveBps: "keep",
  priceCollarBps: "keep",
  minHoldDays: "keep",
  stopLossOverridePct: "keep",
  flipCooldownDays: "keep",
  duplicateWindowSeconds: "keep",
  maxQuoteAgeSeconds: "keep",
  maxPortfolioAgeSeconds: "keep",
  maxSnapshotAgeSeconds: "keep",
};

/** The mandate's rules, apart from its symbols. */
export function disguiseRules(mandate: Mandate, as: Disguise, step: DecimalText): Record<string, unknown> {
  const rules: Record<string, unknown> = {};
  for (const [key, treatment] of Object.entries(TREATMENT)) {
    const value = mandate[key as keyof Mandate];
    if (value === undefined || treatment === "drop") continue;
    if (treatment === "keep") rules[key] = value;
    else rules[key] = treatment === "money" ? as.money(String(value)) : as.qty(String(value), step);
  }
  return rules;
}
