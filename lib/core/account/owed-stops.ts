import { signOf } from "../action";
import { type DecimalText, dec, max, sum, text, ZERO } from "../decimal";
import { type Leg, type Order, stopsAmong } from "../order";
import { groupBy, mapValues } from "../records";
import type { AccountState } from "../state/account-state";
import { qtyIn } from "../state/ledger";
import type { OrderTraits } from "../venue-read";
import type { OwedStop, VenueFacts } from "../world/world";

// The stops that policy counts although the venue does not list them.

/** The stop that the rest of an entry would get. A cancel counts from when it is asked for. */
export function stopOfOrder({ instructions }: AccountState, order: Order, traits: OrderTraits): DecimalText | undefined {
  const { stopLoss, clientOrderId } = order.payload;
  if (stopLoss === undefined) return undefined;
  const asked = Object.values(instructions).flatMap((each) =>
    each.kind === "cancel_leg" && each.clientOrderId === clientOrderId ? each.leg : [],
  );
  const endTogether = traits.linkedLegs && !traits.separateLegs;
  return [...(order.legsCancelled ?? []), ...asked].some((leg) => leg === "stopLoss" || endTogether) ? undefined : stopLoss;
}

type Owed = OwedStop & { symbol: string };

const beyondStanding = (qty: DecimalText, legs: Leg[]): DecimalText =>
  text(max(ZERO, dec(qty).minus(sum(stopsAmong(legs).map((leg) => leg.qty)))));

/** An entry in doubt may have added to the position, and the venue may not show its stop, or that of one that is still filling. */
function hiddenStops({ orders, instructions, ledger, legs }: AccountState): Owed[] {
  return Object.values(orders).flatMap(({ decisionId, status, filledQty, legsCancelled, payload }) => {
    const { symbol, side, stopLoss, clientOrderId } = payload;
    const own = legs.filter(({ parentClientOrderId }) => parentClientOrderId === clientOrderId);
    const isHidden = status === "unknown" || (status === "partially_filled" && own.length === 0);
    if (!isHidden || !stopLoss || dec(qtyIn(ledger, symbol)).times(signOf(side)).lte(0)) return [];
    const addsNothing = decisionId in instructions || legsCancelled?.includes("stopLoss");
    return { symbol, price: stopLoss, qty: addsNothing ? "0" : beyondStanding(filledQty, own) };
  });
}

function askedStops({ instructions, legs }: AccountState): Owed[] {
  return Object.values(instructions).flatMap((each) => {
    if (each.kind !== "set_stop") return [];
    const own = legs.filter(({ parentClientOrderId }) => parentClientOrderId === each.clientOrderId);
    const part = each.entryQty !== undefined && { qty: beyondStanding(each.entryQty, own) };
    return [each.stopLoss, each.formerStop ?? []].flat().map((price) => ({ symbol: each.symbol, price, ...part }));
  });
}

export function owedStopsOf(state: AccountState): Pick<VenueFacts, "owedStops" | "owedCover"> {
  const { orders, legs, stopCover = {} } = state;
  const owed: Owed[] = [
    ...hiddenStops(state),
    ...Object.values(orders).flatMap(({ payload, restore }) =>
      restore ? { symbol: payload.symbol, price: restore.stopLoss } : [],
    ),
    ...askedStops(state),
    ...Object.entries(stopCover).flatMap(([symbol, { stopLoss, qty, missedAt }]) => {
      const standing = legs.filter((leg) => leg.symbol === symbol);
      return missedAt ? { symbol, price: stopLoss, qty: beyondStanding(qty, standing) } : [];
    }),
  ];
  if (owed.length === 0) return {};
  const bySymbol = Object.fromEntries(groupBy(owed, ({ symbol }) => symbol));
  return {
    owedStops: mapValues(bySymbol, (stops) => stops.map(({ price }) => price)),
    owedCover: mapValues(bySymbol, (stops) => stops.map(({ symbol: _, ...stop }) => stop)),
  };
}
