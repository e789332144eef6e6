import { type Decimal, type DecimalText, dec, sum, text } from "../decimal";
import { value } from "../instruments/value";
import { contractOf, priceOfOpenOrder } from "../world/figures";
import type { OpenOrder, World } from "../world/world";
import type { AccountState } from "./account-state";

// An entry with no limit price, or a sale whose limit is below the bid, is worth what the market says. The other members of
// a group have no quote for it, so its price is stored with the marks.

const ownPriceOf = ({ sentPrice, limitPrice }: OpenOrder): DecimalText | null =>
  sentPrice && dec(sentPrice).gt(limitPrice ?? 0) ? sentPrice : limitPrice;

export const storedPriceOf = ({ entryPrices = {} }: AccountState, order: OpenOrder): DecimalText | null =>
  (Object.hasOwn(entryPrices, order.id) ? entryPrices[order.id] : undefined) ?? ownPriceOf(order);

function pricedEntries({ groups = {}, mandate }: AccountState, world: World): { order: OpenOrder; price: Decimal }[] {
  const entries = Object.keys(groups).length === 0 ? [] : world.venue.orders.filter(({ role }) => role === "entry");
  return entries.map((order) => ({ order, price: priceOfOpenOrder(world, mandate.rules, order) }));
}

export function entryPricesIn(state: AccountState, world: World): AccountState["entryPrices"] {
  const moved = pricedEntries(state, world).filter(({ order, price }) => !price.eq(ownPriceOf(order) ?? 0));
  return moved.length > 0 ? Object.fromEntries(moved.map(({ order, price }) => [order.id, text(price)])) : undefined;
}

/** How far the open entries' value has moved since their prices were stored. */
export const entriesBehindBy = (state: AccountState, world: World): Decimal =>
  sum(
    pricedEntries(state, world).map(({ order, price }) =>
      value(contractOf(world, order.symbol), order.unfilledQty, price.minus(storedPriceOf(state, order) ?? 0)).abs(),
    ),
  );
