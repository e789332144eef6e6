import { refusal } from "@/lib/core/errors";
import type { IsoTime } from "@/lib/core/time";
import type { Fill, VenueOrder } from "@/lib/core/venue-read";

export interface StatedOrder extends VenueOrder {
  /** For a protective order: the client order id of the entry or `set_stop` that made it. */
  legOf?: string;
}

/** The venue's own list of what happened from some time on. It may hold older orders too, where they have no date. */
export interface VenueStatement {
  orders: StatedOrder[];
  /** May repeat. */
  fills: Fill[];
}

export const MAX_STATEMENT_FILLS = 200_000;

export function tooLong(from: IsoTime, limit: string): Error {
  return refusal("invalid_input", `from: the venue lists more than ${limit} since ${from}. Choose a later start.`);
}

export function withinLimit<Row>(rows: Row[], from: IsoTime): Row[] {
  if (rows.length > MAX_STATEMENT_FILLS) throw tooLong(from, `${MAX_STATEMENT_FILLS.toLocaleString("en-US")} fills`);
  return rows;
}
