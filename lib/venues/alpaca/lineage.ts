import { LRUCache } from "lru-cache";
import type { DecimalText } from "@/lib/core/decimal";
import { decisionIdIn } from "@/lib/core/order";
import type { Api } from "./http";
import { fetchOrder, fetchOrderPage, sideOf } from "./orders";
import { type AlpacaOrder, symbolOf } from "./wire";

/** Whose an order is. Alpaca's fills name only its own id, and a leg does not name its parent. */
export interface Origin {
  symbol: string;
  clientOrderId: string | null;
  /** For a protective order: the client order id of the entry or `set_stop` that made it. */
  legOf?: string;
}

export interface Lineage {
  learn(orders: readonly AlpacaOrder[]): void;
  known(orderId: string): Origin | undefined;
  /** Asks Alpaca about those that are not known yet. */
  trace(api: Api, orderIds: readonly string[]): Promise<void>;
  /** By order id: the stop price of the last replace that Alpaca answered with 200. */
  replacesTaken: LRUCache<string, DecimalText>;
}

const ORDERS_REMEMBERED = 20_000;
const REPLACES_REMEMBERED = 1000;
const MAX_SINGLE_LOOKUPS = 20;

/** One instruction can place several stops over time, and Alpaca takes each id once. */
export const stopOrderId = (clientOrderId: string, nth: number): string => `${clientOrderId}-stop-${nth}`;
const instructionIn = (clientOrderId: string | null): string | undefined => clientOrderId?.match(/^(cs-.+)-stop-\d+$/)?.[1];

/** An entry's legs are on the other side. In a pair that only exits, both orders are on the same one. */
export const isEntryWithLegs = (order: AlpacaOrder): boolean =>
  order.order_class !== "mleg" && (order.legs ?? []).some((leg) => sideOf(leg) !== sideOf(order));

export function createLineage(): Lineage {
  const origins = new LRUCache<string, Origin>({ max: ORDERS_REMEMBERED });

  function note(order: AlpacaOrder, parent: string | undefined): void {
    const own = order.client_order_id ?? null;
    const legOf = parent ?? instructionIn(own) ?? (origins.get(order.id) ?? origins.get(order.replaces ?? ""))?.legOf;
    origins.set(order.id, { symbol: symbolOf(order), ...(legOf ? { clientOrderId: null, legOf } : { clientOrderId: own }) });
  }

  function learn(orders: readonly AlpacaOrder[]): void {
    for (const order of orders) {
      note(order, undefined);
      const own = order.client_order_id ?? null;
      const parent = own !== null && isEntryWithLegs(order) && decisionIdIn(own) ? own : instructionIn(own);
      for (const leg of order.legs ?? []) note(leg, parent);
    }
  }

  async function trace(api: Api, orderIds: readonly string[]): Promise<void> {
    const missing = (): string[] => [...new Set(orderIds)].filter((id) => !origins.has(id));
    if (missing().length === 0) return;
    learn(await fetchOrderPage(api, { status: "all" }));
    learn(
      await Promise.all(
        missing()
          .slice(0, MAX_SINGLE_LOOKUPS)
          .map((id) => fetchOrder(api, id)),
      ),
    );
  }

  return { learn, known: (orderId) => origins.get(orderId), trace, replacesTaken: new LRUCache({ max: REPLACES_REMEMBERED }) };
}
