import { z } from "zod";
import { type IsoTime, plusSeconds } from "@/lib/core/time";
import { type StatedOrder, tooLong, type VenueStatement } from "../common/statement";
import { fillOf, fillSchema } from "./activity";
import type { Api } from "./http";
import { createLineage } from "./lineage";
import { fetchOpenOrders, fetchOrderPage, venueOrderOf } from "./orders";
import type { AlpacaOrder } from "./wire";

const FILLS_PER_PAGE = 100;
const MAX_FILL_PAGES = 50;
const MAX_ORDER_PAGES = 20;

type FillLine = z.output<typeof fillSchema>;

async function fetchFills(api: Api, from: IsoTime, after: string): Promise<FillLine[]> {
  const query = { activity_types: "FILL", direction: "asc", page_size: String(FILLS_PER_PAGE), after };
  const lines: FillLine[] = [];
  for (let pages = 0; pages < MAX_FILL_PAGES; pages++) {
    const page = await api.get("/v2/account/activities", z.array(fillSchema), { ...query, page_token: lines.at(-1)?.id });
    lines.push(...page);
    if (page.length < FILLS_PER_PAGE) return lines.filter((line) => line.transaction_time >= from);
  }
  throw tooLong(from, `${MAX_FILL_PAGES} pages of fills`);
}

/** Alpaca takes no time beside `before_order_id`, so the pages go back until one reaches `from`. */
async function fetchOrdersSince(api: Api, from: IsoTime): Promise<AlpacaOrder[]> {
  const orders: AlpacaOrder[] = [];
  for (let pages = 0; pages < MAX_ORDER_PAGES; pages++) {
    const page = await fetchOrderPage(api, { status: "all", before_order_id: orders.at(-1)?.id });
    const recent = page.filter((order) => (order.submitted_at ?? from) >= from);
    orders.push(...recent);
    if (recent.length === 0 || recent.length < page.length) return orders;
  }
  throw tooLong(from, `${MAX_ORDER_PAGES} pages of orders`);
}

/** Asks afresh whose each order is, so that nothing which the gate learned earlier is taken on trust. */
export async function alpacaStatement(api: Api, from: IsoTime): Promise<VenueStatement> {
  // Alpaca takes whole seconds, and leaves out the one named.
  const lines = await fetchFills(api, from, `${plusSeconds(from, -1).slice(0, 19)}Z`);
  const families = [...(await fetchOrdersSince(api, from)), ...(await fetchOpenOrders(api))];
  const lineage = createLineage();
  lineage.learn(families);
  await lineage.trace(
    api,
    lines.map((line) => line.order_id),
  );
  const orders = new Map<string, StatedOrder>();
  for (const order of families.flatMap((family) => [family, ...(family.legs ?? [])])) {
    orders.set(order.id, { ...venueOrderOf(order), ...lineage.known(order.id) });
  }
  return { orders: [...orders.values()], fills: lines.map((line) => fillOf(line, lineage)) };
}
