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

/** `cancelled` is with no sign of who did it. `other` is a fill, or a move to a new price. */
export type LegEnding = "dropped" | "cancelled" | "other";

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

/** A leg that was replaced ends as its successor does, which no read may have shown. */
async function endingOf(api: Api, id: string): Promise<LegEnding> {
  let order = await fetchOrder(api, id).catch(nullIfMissing);
  if (order?.status === "replaced" && order.replaced_by) order = await fetchOrder(api, order.replaced_by).catch(nullIfMissing);
  if (order && (await wasDropped(api, order))) return "dropped";
  return !order || order.status === "canceled" ? "cancelled" : "other";
}

/**
 * The symbols still held in which one of the `watched` legs has ended, by how. Where a new leg stands, someone has already
 * seen to it. `endings` lets a later read go on from where the rate limit stopped this one.
 */
export async function symbolsWithEndedLegs(
  api: Api,
  watched: readonly Leg[],
  standing: readonly Leg[],
  held: readonly string[],
  endings: LRUCache<string, LegEnding>,
): Promise<{ droppedIn: string[]; cancelledIn: string[] }> {
  const isIn = (legs: readonly Leg[], leg: Leg): boolean => legs.some(({ venueOrderId }) => venueOrderId === leg.venueOrderId);
  const renewed = standing.filter((leg) => !isIn(watched, leg)).map(({ symbol }) => symbol);
  const gone = watched.filter((leg) => !isIn(standing, leg) && held.includes(leg.symbol) && !renewed.includes(leg.symbol));
  const ended = await Promise.all(
    gone.map(async ({ symbol, venueOrderId: id = "" }) => {
      if (!endings.has(id)) endings.set(id, await endingOf(api, id));
      return { symbol, ending: endings.get(id) };
    }),
  );
  const symbolsWith = (wanted: LegEnding): string[] =>
    distinctSorted(ended.filter(({ ending }) => ending === wanted).map(({ symbol }) => symbol));
  // A leg that fills cancels the one tied to it.
  const explained = [...symbolsWith("dropped"), ...symbolsWith("other")];
  return { droppedIn: symbolsWith("dropped"), cancelledIn: symbolsWith("cancelled").filter((each) => !explained.includes(each)) };
}
