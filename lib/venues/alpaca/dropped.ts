import type { LRUCache } from "lru-cache";
import type { Leg } from "@/lib/core/order";
import { distinctSorted } from "@/lib/core/records";
import { plusDays } from "@/lib/core/time";
import { type Api, nullIfMissing } from "./http";
import { fetchOrder } from "./orders";
import { announcedSplits } from "./splits";
import { type AlpacaOrder, symbolOf } from "./wire";

// Alpaca gives no reason for a cancel, so its own are told from a person's by their time.

/** Its job runs in the afternoon of the 90th day, which can be some hours short of 90 whole days. */
const AGED_AFTER_DAYS = 89;

async function wasDropped(api: Api, order: AlpacaOrder): Promise<boolean> {
  const { status, canceled_at: canceledAt, expires_at: expiresAt } = order;
  const createdAt = order.created_at ?? order.submitted_at;
  if (status === "expired" || status === "rejected") return true;
  if (status !== "canceled" || !canceledAt) return false;
  if (createdAt && canceledAt >= plusDays(createdAt, AGED_AFTER_DAYS)) return true;
  if (expiresAt && canceledAt >= plusDays(expiresAt, -1)) return true;
  if (!order.stop_price) return false;
  // If the announcements cannot be read, a stop too many is the smaller harm.
  const splits = await announcedSplits(api, symbolOf(order), canceledAt).catch(() => null);
  return splits?.some(({ ex_date: day }) => !day || day >= canceledAt.slice(0, 10)) ?? true;
}

/**
 * The symbols still held in which Alpaca itself has ended one of the `watched` legs. Where a new leg stands, someone has already
 * seen to it. `verdicts` lets a later read go on from where the rate limit stopped this one.
 */
export async function symbolsWithDroppedLegs(
  api: Api,
  watched: readonly Leg[],
  standing: readonly Leg[],
  held: readonly string[],
  verdicts: LRUCache<string, boolean>,
): Promise<string[]> {
  const isIn = (legs: readonly Leg[], leg: Leg): boolean => legs.some(({ venueOrderId }) => venueOrderId === leg.venueOrderId);
  const renewed = standing.filter((leg) => !isIn(watched, leg)).map(({ symbol }) => symbol);
  const gone = watched.filter((leg) => !isIn(standing, leg) && held.includes(leg.symbol) && !renewed.includes(leg.symbol));
  const dropped = await Promise.all(
    gone.map(async ({ symbol, venueOrderId: id = "" }) => {
      if (!verdicts.has(id)) {
        const order = await fetchOrder(api, id).catch(nullIfMissing);
        verdicts.set(id, order !== null && (await wasDropped(api, order)));
      }
      return verdicts.get(id) ? [symbol] : [];
    }),
  );
  return distinctSorted(dropped.flat());
}
