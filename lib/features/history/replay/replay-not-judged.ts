import type { Mandate, ReasonCode } from "@/lib/core/rules";

export interface NotJudged {
  code: ReasonCode;
  why: string;
}

const NO_STOPS = "a history shows no stops";
const NO_CASH = "the starting cash was not given";
const NO_SIZES = "the history does not show what one lot is worth";
const NO_MARKET = "a history shows only the trades that happened";

/** The rules in force that a history of fills cannot answer. */
export function notJudgedIn(mandate: Mandate, cashKnown: boolean, sizesKnown: boolean): NotJudged[] {
  const rules: [inForce: boolean, code: ReasonCode, why: string][] = [
    [mandate.requireStop, "stop_required", NO_STOPS],
    [mandate.requireStop || mandate.stopRangeBps !== undefined, "stop_out_of_range", NO_STOPS],
    [!cashKnown, "insufficient_capital", NO_CASH],
    [!cashKnown && mandate.maxConcentrationPct !== undefined, "concentration", NO_CASH],
    [cashKnown && !sizesKnown, "insufficient_capital", NO_SIZES],
    [cashKnown && !sizesKnown && mandate.maxConcentrationPct !== undefined, "concentration", NO_SIZES],
    [!sizesKnown && mandate.maxOrderNotional !== undefined, "order_notional", NO_SIZES],
    [!sizesKnown && mandate.maxPositionNotional !== undefined, "position_notional", NO_SIZES],
    [!sizesKnown && mandate.approvalNotional !== undefined, "approval_required", NO_SIZES],
    [!sizesKnown && mandate.maxDailyLoss !== undefined, "daily_loss", NO_SIZES],
    [!sizesKnown && mandate.maxDrawdown !== undefined, "drawdown", NO_SIZES],
    [mandate.maxPriceMoveBps !== undefined, "price_moved", "a history does not show the quote that the trader saw"],
    [mandate.priceCollarBps !== undefined, "price_collar", "a history shows no limit prices"],
    [mandate.maxOpenOrders !== undefined, "open_orders", "a history shows no unfilled orders"],
    [true, "market_closed", NO_MARKET],
    [true, "symbol_halted", NO_MARKET],
  ];
  return rules.filter(([inForce]) => inForce).map(([, code, why]) => ({ code, why }));
}
