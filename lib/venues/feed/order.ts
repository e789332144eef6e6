import { type DecimalText, dec, max, min, text } from "@/lib/core/decimal";
import type { OrderPayload } from "@/lib/core/order";
import { type IsoTime, plusSeconds } from "@/lib/core/time";
import type { VenueOrder } from "@/lib/core/venue-read";
import type { OrderReport } from "./protocol";

/** A verdict is about the market of that moment, so an order does not wait long for its collector. */
const COLLECT_SECONDS = 30;
/** A collected order that has had no report for this long is in doubt. */
export const REPORT_SECONDS = 15;

export interface FeedOrder {
  payload: OrderPayload;
  /** The account's feed version when it was queued, which keeps orders of one instant in order. */
  ordinal: number;
  queuedAt: IsoTime;
  collectedAt: IsoTime | null;
  status: "waiting" | "collected" | OrderReport["status"];
  venueOrderId: string | null;
  qty: DecimalText;
  filledQty: DecimalText;
  cancelWanted: boolean;
}

export const hasEnded = ({ status }: FeedOrder): boolean => ["filled", "cancelled", "expired", "refused"].includes(status);
export const isOverdue = (order: FeedOrder, now: IsoTime): boolean => plusSeconds(order.queuedAt, COLLECT_SECONDS) <= now;

function statusAt({ status, collectedAt }: FeedOrder, now: IsoTime): OrderReport["status"] {
  if (status !== "waiting" && status !== "collected") return status;
  return collectedAt !== null && plusSeconds(collectedAt, REPORT_SECONDS) <= now ? "unknown" : "working";
}

/** The gate sends an id again only once it holds that the order was never placed. Any sign of the order overrules that. */
export function mayQueueAgain(order: FeedOrder, now: IsoTime): boolean {
  return ["unknown", "not_found"].includes(statusAt(order, now)) && order.venueOrderId === null && dec(order.filledQty).eq(0);
}

export function lookUp(order: FeedOrder, now: IsoTime): VenueOrder | "not_found" {
  const status = statusAt(order, now);
  if (status === "not_found") return status;
  const { clientOrderId, symbol, side, limitPrice = null } = order.payload;
  const { qty, filledQty } = order;
  return { venueOrderId: order.venueOrderId ?? "", clientOrderId, symbol, side, qty, filledQty, limitPrice, status };
}

/** Reports may repeat and overtake each other: an order never reopens, grows or loses a fill. */
export function applyReport(order: FeedOrder, report: OrderReport): void {
  const found = report.status !== "unknown" && report.status !== "not_found";
  if (found) order.venueOrderId = report.venueOrderId ?? order.venueOrderId ?? order.payload.clientOrderId;
  order.qty = text(min(dec(order.qty), dec(report.qty ?? order.qty)));
  const filledQty = report.filledQty ?? (report.status === "filled" ? order.qty : "0");
  order.filledQty = text(max(dec(order.filledQty), dec(filledQty)));
  if (!hasEnded(order) || report.status === "filled") order.status = report.status;
}
