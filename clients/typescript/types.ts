// What the schemas cannot say, and names for parts of the generated types.
import type { ActionFields, Decision, Outcomes, Receipt, Snapshot } from "./api.generated.js";

export interface CallOptions {
  /** Stops waiting and retrying. It does not take back an order that was sent. */
  signal?: AbortSignal;
}

/** An exact decimal, such as "12.5". */
export type Decimal = string;
/** A number is read by its shortest spelling. */
export type DecimalInput = string | number;
/** UTC, ISO 8601. */
export type Time = string;
/** The receipt is absent only if the log could not be read just after the work was done. */
export type Receipted<Reply> = Reply & { receipt?: Receipt };

type Order = Extract<ActionFields, { type: "order" }>;
type OrderSize = { qty: DecimalInput; notional?: undefined } | { notional: DecimalInput; qty?: undefined };
type WithExactDecimals<Fields> = { [Key in keyof Fields]: Exclude<Fields[Key], number> };

export type Action = (Omit<Order, "qty" | "notional"> & OrderSize) | Exclude<ActionFields, Order>;
export type RecordedAction = WithExactDecimals<ActionFields>;
export type Evidence = Decision["evidence"];
export type Verdict = Decision["verdict"];
export type HoldStatus = NonNullable<Decision["hold"]>["status"];
export type OrderStatus = NonNullable<Decision["order"]>["status"];
export type Field = Snapshot["layers"]["market"][string];
/** By symbol, the largest market order that the size rules pass. */
export type Capacity = Snapshot["capacity"];
export type RecallOrder = Outcomes["order"];
export type RecalledBelief = Extract<Outcomes["memories"][number], { type: "semantic" }>;
