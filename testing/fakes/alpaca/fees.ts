import { type Decimal, type DecimalLike, dec, text } from "@/lib/core/decimal";
import { type Broker, type FakeOrder, type FeeTerms, isCrypto, now, record, recordNonTrade, unslashed } from "./broker";

export const FIRST_TIER: FeeTerms = { makerBps: 15, takerBps: 25, commissionBps: 0, saleFeeLeaves: "with_fill" };

const ROUND_UP = 3;
const atRate = (amount: Decimal, bps: DecimalLike, places: number): Decimal =>
  amount.times(bps).div(10_000).round(places, ROUND_UP);

/** A crypto fee comes out of what the trade receives (docs/crypto-fees). Returns the coins that a buy pays. */
export function chargeFill(broker: Broker, order: FakeOrder, qty: Decimal, price: Decimal): Decimal {
  const { makerBps, takerBps, commissionBps, saleFeeLeaves } = broker.feeTerms;
  if (!isCrypto(order.symbol)) {
    const commission = atRate(qty.times(price), commissionBps, 2);
    if (commission.gt(0)) recordNonTrade(broker, "FEE", commission.neg(), { activity_sub_type: "COM", symbol: order.symbol });
    return dec(0);
  }
  const bps = order.type !== "market" && order.submitted_at < now(broker) ? makerBps : takerBps;
  if (dec(bps).eq(0)) return dec(0);
  const date = now(broker).slice(0, 10);
  if (order.side === "buy") {
    const coins = atRate(qty, bps, 9);
    const taken = { symbol: unslashed(order.symbol), qty: text(coins.neg()), price: text(price), net_amount: "0" };
    broker.unpostedFees.push({ fields: { date, description: "Coin Pair Transaction Fee (Non USD)", ...taken }, cashDue: "0" });
    return coins;
  }
  const dollars = atRate(qty.times(price), bps, 2);
  if (saleFeeLeaves === "with_fill") broker.cash = broker.cash.minus(dollars);
  // A fee in dollars names neither a symbol nor an order.
  const fields = { date, description: "Coin Pair Transaction Fee (USD)", net_amount: text(dollars.neg()) };
  broker.unpostedFees.push({ fields, cashDue: saleFeeLeaves === "with_fill" ? "0" : text(dollars) });
  return dec(0);
}

export function postFees(broker: Broker): void {
  for (const { fields, cashDue } of broker.unpostedFees.splice(0)) {
    broker.cash = broker.cash.minus(cashDue);
    record(broker, "CFEE", { created_at: now(broker), status: "executed", ...fields });
  }
}
