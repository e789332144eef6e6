import type { Mandate } from "@/lib/core/mandate";
import type { ReasonCode } from "@/lib/core/reasons";

export interface NotJudged {
  code: ReasonCode;
  why: string;
}

const NO_STOPS = "a history shows no stops";
const NO_CASH = "the starting cash was not given";
const NO_MARKET = "a history shows only the trades that happened";

/** The rules in force that a history of fills cannot answer. */
export function notJudgedIn(mandate: Mandate, cashKnown: boolean): NotJudged[] {
  const rules: [inForce: boolean, code: ReasonCode, why: string][] = [
    [mandate.requireStop, "stop_required", NO_STOPS],
    [mandate.requireStop || mandate.stopRangeBps !== undefined, "stop_out_of_range", NO_STOPS],
    [!cashKnown, "insufficient_capital", NO_CASH],
    [!cashKnown && mandate.maxConcentrationPct !== undefined, "concentration", NO_CASH],
    [mandate.maxPriceMoveBps !== undefined, "price_moved", "a history does not show the quote that the trader saw"],
    [mandate.priceCollarBps !== undefined, "price_collar", "a history shows no limit prices"],
    [mandate.maxOpenOrders !== undefined, "open_orders", "a history shows no unfilled orders"],
    [true, "market_closed", NO_MARKET],
    [true, "symbol_halted", NO_MARKET],
  ];
  return rules.filter(([inForce]) => inForce).map(([, code, why]) => ({ code, why }));
}
