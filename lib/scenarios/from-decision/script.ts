import type { Action, Side } from "@/lib/core/action";
import { type Decimal, type DecimalLike, type DecimalText, dec, text } from "@/lib/core/decimal";

export type WrittenStep = Record<string, unknown>;

/** A symbol that the original never had, for the trades that only set the scene. */
export const PROP = "PROP";

/** The steps written so far, and where they leave the account. Everything in it is already disguised. */
export interface Script {
  steps: WrittenStep[];
  cash: Decimal;
  positions: Map<string, Decimal>;
  requests: number;
}

export function trade(script: Script, symbol: string, signedQty: DecimalLike, price: DecimalText, requestId?: string): void {
  const qty = dec(signedQty);
  if (qty.eq(0)) return;
  const of = requestId ? { requestId } : { symbol, side: sideOf(qty) };
  script.steps.push({ fill: { ...of, qty: text(qty.abs()), price, fee: 0 } });
  script.cash = script.cash.minus(qty.times(price));
  script.positions.set(symbol, qty.plus(script.positions.get(symbol) ?? 0));
}

export const sideOf = (signedQty: Decimal): Side => (signedQty.gt(0) ? "buy" : "sell");

/** Returns its request id. */
export function send(script: Script, action: Action, requestId = `earlier-${++script.requests}`): string {
  script.steps.push({ snapshot: {} }, { propose: { requestId, action } });
  return requestId;
}

/** An order that was sent and cancelled still counts toward the limits that look back. */
export function sendAndCancel(script: Script, action: Action, requestId?: string): void {
  const sent = send(script, action, requestId);
  script.steps.push({ propose: { requestId: `cancel-${sent}`, action: { type: "cancel", requestId: sent } } });
}

export function setCash(script: Script, cash: DecimalText): void {
  if (script.cash.eq(cash)) return;
  script.steps.push({ adjust: { cash: text(dec(cash).minus(script.cash)) } });
  script.cash = dec(cash);
}
