import type { Database } from "@/db/database";
import { eventPages } from "@/db/log";
import type { LogEvent } from "@/lib/core/events/events";
import type { OrderPayload } from "@/lib/core/order";
import type { IsoTime } from "@/lib/core/time";
import type { Fill } from "@/lib/core/venue-read";

/** What the log itself says of one account's trading. No view is consulted. */
export interface LoggedTrading {
  /** By client order id: what decisions sent. */
  orders: Map<string, OrderPayload>;
  /** Client order id → symbol, for each decision that may have a protective order standing in its name. */
  protections: Map<string, string>;
  /** By the venue's id. */
  fills: Map<string, { fill: Fill; seq: number }>;
  splitSymbols: Set<string>;
  adoptions: LogEvent<"portfolio.adopted">[];
}

const EVENTS_PER_PAGE = 500;
const TRADING = ["order.placed", "instruction.given", "fill.booked", "split.booked", "portfolio.adopted"] as const;

function note(logged: LoggedTrading, event: LogEvent, from: IsoTime): void {
  const { type, body, seq } = event;
  if (type === "order.placed" && body.sent) {
    const { payload } = body.order;
    logged.orders.set(payload.clientOrderId, payload);
    if (payload.stopLoss ?? payload.takeProfit) logged.protections.set(payload.clientOrderId, payload.symbol);
  } else if (type === "instruction.given" && body.instruction.kind !== "cancel_leg") {
    logged.protections.set(body.instruction.clientOrderId, body.instruction.symbol);
  } else if (type === "fill.booked" && body.fill.at >= from) {
    logged.fills.set(body.fill.id, { fill: body.fill, seq });
  } else if (type === "split.booked") {
    logged.splitSymbols.add(body.split.symbol);
  } else if (event.type === "portfolio.adopted" && body.time >= from) {
    logged.adoptions.push(event);
  }
}

export async function readLoggedTrading(db: Database, account: string, from: IsoTime): Promise<LoggedTrading> {
  const logged: LoggedTrading = {
    orders: new Map(),
    protections: new Map(),
    fills: new Map(),
    splitSymbols: new Set(),
    adoptions: [],
  };
  for await (const events of eventPages(db, { account, types: TRADING }, EVENTS_PER_PAGE)) {
    for (const event of events) note(logged, event, from);
    // The driver blocks its thread, and orders are waiting on the same one.
    await new Promise((resume) => setImmediate(resume));
  }
  return logged;
}
