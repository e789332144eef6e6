import { type Decimal, type DecimalLike, dec, sum, text, ZERO } from "@/lib/core/decimal";
import { type Broker, type FakeOrder, type FeeTerms, isCrypto, now, record, recordNonTrade, unslashed } from "./broker";

export const FIRST_TIER: FeeTerms = {
  makerBps: 15,
  takerBps: 25,
  commissionBps: 0,
  regulatoryBps: 0,
  saleFeeLeaves: "with_fill",
};

const ROUND_UP = 3;
const atRate = (amount: Decimal, bps: DecimalLike, places: number): Decimal =>
  amount.times(bps).div(10_000).round(places, ROUND_UP);

const today = (broker: Broker): string => now(broker).slice(0, 10);

/** It names neither a symbol nor an order. */
function accrue(broker: Broker, type: "FEE" | "CFEE", dollars: Decimal, description: string): void {
  if (dollars.eq(0)) return;
  const isTaken = broker.feeTerms.saleFeeLeaves === "with_fill";
  if (isTaken) broker.cash = broker.cash.minus(dollars);
  const fields = { date: today(broker), description, net_amount: text(dollars.neg()) };
  broker.unpostedFees.push({ type, fields, cashDue: isTaken ? "0" : text(dollars) });
}

function chargeStock(broker: Broker, { symbol, side }: FakeOrder, value: Decimal): void {
  const { commissionBps, regulatoryBps } = broker.feeTerms;
  const commission = atRate(value, commissionBps, 2);
  if (commission.gt(0)) recordNonTrade(broker, "FEE", commission.neg(), { activity_sub_type: "COM", symbol });
  if (side === "sell")
    accrue(broker, "FEE", atRate(value, regulatoryBps, 2), `REG fee for proceed of $${text(value)} on ${today(broker)}`);
}

/** A crypto fee comes out of what the trade receives (docs/crypto-fees). Returns the coins that a buy pays. */
export function chargeFill(broker: Broker, order: FakeOrder, qty: Decimal, price: Decimal): Decimal {
  const { makerBps, takerBps } = broker.feeTerms;
  const bps = order.type !== "market" && order.submitted_at < now(broker) ? makerBps : takerBps;
  if (!isCrypto(order.symbol)) chargeStock(broker, order, qty.times(price));
  else if (order.side === "sell") accrue(broker, "CFEE", atRate(qty.times(price), bps, 2), "Coin Pair Transaction Fee (USD)");
  else if (dec(bps).gt(0)) {
    const coins = atRate(qty, bps, 9);
    const taken = { symbol: unslashed(order.symbol), qty: text(coins.neg()), price: text(price), net_amount: "0" };
    const fields = { date: today(broker), description: "Coin Pair Transaction Fee (Non USD)", ...taken };
    broker.unpostedFees.push({ type: "CFEE", fields, cashDue: "0" });
    return coins;
  }
  return ZERO;
}

export const pendingRegulatoryFees = ({ unpostedFees }: Broker): string =>
  text(sum(unpostedFees.filter(({ type }) => type === "FEE").map(({ fields }) => fields.net_amount ?? 0)).neg());

export function postFees(broker: Broker): void {
  for (const { type, fields, cashDue } of broker.unpostedFees.splice(0)) {
    broker.cash = broker.cash.minus(cashDue);
    record(broker, type, { created_at: now(broker), status: "executed", ...fields });
  }
}
