import { z } from "zod";
import { type Action, actionSchema, SIDES, signOf, TIMES_IN_FORCE } from "@/lib/core/action";
import { dec, positiveDecimal } from "@/lib/core/decimal";
import { parseInput, refusal } from "@/lib/core/errors";
import { MAX_RATIONALE_CHARACTERS } from "@/lib/core/messages/decisions";
import { labelSchema, proseSchema, symbolSchema } from "@/lib/core/names";
import type { AccountState } from "@/lib/core/state/account-state";
import { cannotJudge } from "./session";

export const amount = positiveDecimal.nullish();
export const rationale = proseSchema(MAX_RATIONALE_CHARACTERS).nullish().describe("Why. It is kept with the decision.");
export const clientOrderId = labelSchema.nullish().describe("Your id for this request. Repeating it never makes a second order.");
const word = z.string().max(40).toLowerCase();

export const cryptoOrderArguments = z.strictObject({
  symbol: symbolSchema,
  side: word.pipe(z.enum(SIDES)).describe("buy or sell"),
  qty: amount.describe("Give either qty or notional."),
  notional: amount,
  type: word.default("market").describe("market or limit; stop only to protect a whole position"),
  time_in_force: word.default("gtc"),
  limit_price: amount,
  stop_price: amount,
  client_order_id: clientOrderId,
  rationale,
});

export const stockOrderArguments = cryptoOrderArguments.extend({
  time_in_force: word.default("day"),
  order_class: word.nullish().describe("simple, bracket or oto; it follows from the legs given"),
  take_profit_limit_price: amount,
  stop_loss_stop_price: amount,
  stop_loss_limit_price: amount.describe("Refused."),
  trail_price: amount.describe("Refused."),
  trail_percent: amount.describe("Refused."),
  extended_hours: z.boolean().nullish().describe("Refused if true."),
  advanced_instructions: z.record(z.string(), z.unknown()).nullish().describe("Refused."),
});

export type OrderArguments = z.output<typeof cryptoOrderArguments> & Partial<z.output<typeof stockOrderArguments>>;

/** Alpaca writes a pair as BTC/USD in orders and BTCUSD in positions. The account knows it by the first. */
export function accountSymbol({ mandate, ledger }: AccountState, written: string): string {
  const symbol = written.trim().toUpperCase();
  const known = [...Object.keys(ledger.positions), ...mandate.rules.symbols];
  return known.includes(symbol) ? symbol : (known.find((each) => each.replace("/", "") === symbol) ?? symbol);
}

/** A term that the gate would not send is refused, never dropped: the order would not be the one asked for. */
function refuseUnjudgedTerms(order: OrderArguments): void {
  if (order.type === "trailing_stop" || order.trail_price || order.trail_percent)
    throw cannotJudge("A trailing order has no fixed price to judge. Use stop_loss_stop_price, and move the stop yourself.");
  if (order.type === "stop_limit" || order.stop_loss_limit_price)
    throw cannotJudge("A stop with a limit may never fill, so it does not count as protection. Use a plain stop.");
  if (order.extended_hours) throw cannotJudge("extended_hours: orders are judged and sent for regular hours only.");
  if (Object.keys(order.advanced_instructions ?? {}).length > 0)
    throw cannotJudge("advanced_instructions: routing and algorithms cannot be judged.");
  if (order.order_class && !["simple", "bracket", "oto"].includes(order.order_class))
    throw cannotJudge(`order_class: "${order.order_class}" cannot be judged. Use simple, bracket or oto.`);
  if (!TIMES_IN_FORCE.some((each) => each === order.time_in_force))
    throw cannotJudge(`time_in_force: "${order.time_in_force}" cannot be judged. Use ${TIMES_IN_FORCE.join(", ")}.`);
}

function stopAction(state: AccountState, symbol: string, order: OrderArguments): Action {
  if (!order.stop_price) throw refusal("invalid_input", "stop_price: a stop order needs one.");
  const position = dec(state.ledger.positions[symbol]?.qty ?? 0);
  const coversPosition = order.qty && position.plus(dec(order.qty).times(signOf(order.side))).eq(0);
  if (!coversPosition || order.notional || order.limit_price || order.stop_loss_stop_price || order.take_profit_limit_price) {
    throw cannotJudge(
      `A stop order is taken only as the stop of a whole position, with no other price. The position in ${symbol} is ${position}.`,
    );
  }
  return { type: "set_stop", symbol, stopLoss: order.stop_price };
}

export function orderAction(state: AccountState, order: OrderArguments): Action {
  refuseUnjudgedTerms(order);
  const symbol = accountSymbol(state, order.symbol);
  if (order.type === "stop") return stopAction(state, symbol, order);
  if (order.type !== "market" && order.type !== "limit") throw refusal("invalid_input", "type: expected market, limit or stop.");
  if (order.stop_price)
    throw refusal("invalid_input", "stop_price: it belongs to a stop order. To protect an entry, give stop_loss_stop_price.");
  if ((order.type === "limit") !== Boolean(order.limit_price))
    throw refusal("invalid_input", "limit_price: a limit order needs one, and a market order takes none.");
  const terms = {
    type: "order",
    symbol,
    side: order.side,
    qty: order.qty,
    notional: order.notional,
    limitPrice: order.limit_price,
    stopLoss: order.stop_loss_stop_price,
    takeProfit: order.take_profit_limit_price,
    timeInForce: order.time_in_force,
  };
  return parseInput(actionSchema, Object.fromEntries(Object.entries(terms).filter(([, value]) => value)));
}
