import type { LegKind, Side, TimeInForce } from "./action";
import { type Decimal, type DecimalText, dec, max, sum, ZERO } from "./decimal";
import type { IsoTime } from "./time";

export const ORDER_STATUSES = [
  "pending",
  "working",
  "partially_filled",
  "filled",
  "cancelled",
  "expired",
  "refused",
  "unknown",
  "not_placed",
] as const;
export type OrderStatus = (typeof ORDER_STATUSES)[number];

export type OrderMove =
  "accept" | "refuse" | "cancel" | "expire" | "partFill" | "lastFill" | "timeout" | "lose" | "notFound" | "withdraw";

const FILLS = { partFill: "partially_filled", lastFill: "filled" } as const;
const ENDS = { cancel: "cancelled", expire: "expired" } as const;
const VENUE = { ...FILLS, ...ENDS, accept: "working", refuse: "refused" } as const;

const NEXT: Record<OrderStatus, Partial<Record<OrderMove, OrderStatus>>> = {
  // An exit whose way never cleared is withdrawn unsent.
  pending: { ...VENUE, timeout: "unknown", withdraw: "not_placed" },
  // Only the venue's word, or an operator's, ends the doubt.
  unknown: { ...VENUE, notFound: "not_placed" },
  // An order that we gave up on can still turn up.
  not_placed: VENUE,
  // A venue can take an order and refuse it afterwards.
  working: { ...FILLS, ...ENDS, refuse: "refused", lose: "unknown" },
  partially_filled: { ...FILLS, ...ENDS, lose: "unknown" },
  // A fill is a fact whenever it arrives.
  cancelled: { partFill: "cancelled", lastFill: "filled" },
  expired: { partFill: "expired", lastFill: "filled" },
  refused: { partFill: "cancelled", lastFill: "filled" },
  filled: { partFill: "filled", lastFill: "filled" },
};

export const canMove = (status: OrderStatus, move: OrderMove): boolean => NEXT[status][move] !== undefined;

export function nextStatus(status: OrderStatus, move: OrderMove): OrderStatus {
  const next = NEXT[status][move];
  if (!next) throw new Error(`An order that is ${status} has no move "${move}".`);
  return next;
}

const OPEN: readonly OrderStatus[] = ["pending", "working", "partially_filled", "unknown"];
export const isOpen = (status: OrderStatus): boolean => OPEN.includes(status);

/** Exactly what is sent to the venue. */
export interface OrderPayload {
  clientOrderId: string;
  symbol: string;
  side: Side;
  qty: DecimalText;
  limitPrice?: DecimalText;
  stopLoss?: DecimalText;
  takeProfit?: DecimalText;
  timeInForce?: TimeInForce;
  reduceOnly: boolean;
}

export type OrderRole = "entry" | "exit";

/**
 * What an unsent exit does next. Orders go before legs, so the stop stands longest. At a venue with reduce-only,
 * the only steps are `await_position` and `send`.
 */
export type ExitStep = "await_position" | "wait" | "cancel_orders" | "cancel_legs" | "confirm" | "send";

/** A take-profit, and how much it takes. */
export interface Target {
  price: DecimalText;
  qty: DecimalText;
}

/** What changes over an order's life. */
export interface OrderProgress {
  status: OrderStatus;
  venueOrderId: string | null;
  /** The payload's quantity, or less once the venue has shrunk a reduce-only order. */
  liveQty: DecimalText;
  filledQty: DecimalText;
  fee: DecimalText;
  /** While pending, when the sender's claim runs out. While unknown, when the doubt began. */
  doubtAt: IsoTime | null;
  /** Asked for at every read until the order has ended. */
  cancelWanted: boolean;
  /** While unknown: what the last lookup gave. */
  lookup?: "not_found" | "failed";
  /** While pending and not yet claimed by a sender. `legsAsked` stays set once their cancel may have gone out. */
  clearing?: {
    step: ExitStep;
    since: IsoTime;
    legsAsked: boolean;
    ordersAskedAt?: IsoTime;
    clearSince?: IsoTime;
    /** It has waited only for a leg that may yet arrive, and then goes even if the venue cannot be read. */
    mayGoUnseen?: true;
  };
  /** The stop that made way for this exit. It is put back on whatever is left, and is missed from `dueAt`. */
  restore?: { stopLoss: DecimalText; dueAt: IsoTime };
  /** The take-profits that made way for this exit, and are put back likewise. */
  targets?: Target[];
  /** What the venue has stated that its fills paid in the asset itself. */
  feeInAsset?: DecimalText;
  /** Where the venue has `separateLegs`: for how much of this entry legs have been asked. */
  legsAskedFor?: DecimalText;
  /** The legs that its agent has cancelled. */
  legsCancelled?: LegKind[];
  /** What the venue has said that this entry filled, ahead of its list of fills, and when a stop for that is missed. */
  reportedFill?: { qty: DecimalText; stopDueAt: IsoTime };
  /** How much of this entry its own legs have closed. That part needs none. */
  closedByLegs?: DecimalText;
  /** What this market exit left unfilled, and the request by which the gate closes that. The order does not settle while it is owed. */
  rest?: { requestId: string; qty: DecimalText; dueAt: IsoTime; status: "owed" | "taken" | "dropped" };
  /** Only in stored events: a take-profit made way for this exit, and its price was not kept. */
  tookTarget?: boolean;
}

/** One of our orders. */
export interface Order extends OrderProgress {
  decisionId: string;
  requestId: string;
  /** The account's version when it was placed, which puts orders of the same instant in order. */
  ordinal: number;
  payload: OrderPayload;
  role: OrderRole;
  /** What policy valued it at; null for an exit sent without a quote. */
  price: DecimalText | null;
  /** Left out where it is 1. */
  multiplier?: DecimalText;
  /** For a `day` entry that the gate must end: a time between its session and the next, in case no read sees the close. */
  endsBy?: IsoTime;
  /** A close that was sized on the venue's view while the ledger was flat. */
  sizedOnView?: true;
}

export const isMarketExit = ({ role, payload }: Order): boolean => role === "exit" && !payload.limitPrice;

/** How the request ids of the gate's own closes begin: for a flatten, for `onLoss`, and for the rest of a close that was cut short. */
export const GATE_CLOSE_PREFIXES = { flatten: "flatten-", onLoss: "on-loss-", rest: "rest-of-" } as const;

export const unfilled = (order: OrderProgress): Decimal => max(ZERO, dec(order.liveQty).minus(order.filledQty));

/** A protective order that stands at the venue. */
export interface Leg {
  kind: LegKind;
  symbol: string;
  price: DecimalText;
  qty: DecimalText;
  /** Of the entry or `set_stop` that made it; null if someone else did. */
  parentClientOrderId: string | null;
  /** Where a leg is an order of its own. The gate then clears it ahead of an exit with `Venue.cancel`, by this id. */
  venueOrderId?: string;
  /** Shared by a stop and its target, where their parent may have made several such pairs. */
  pair?: string;
  /** Set for a stop that becomes a limit order: it does not fill beyond this price. */
  limitPrice?: DecimalText;
  /** These two are set where the venue `keepsLegsInSplit`. */
  placedAt?: IsoTime;
  followsForwardSplit?: true;
  /** It came with its entry, and holds the shares that the entry bought. */
  ofEntry?: true;
  /** Set where a leg can outlive its position, or face one that has turned. */
  side?: Side;
}

/** What must be cancelled before a stop can stand: the orders on its other side, or those and then the legs that it replaces. */
export type StopObstacle = "orders" | "legs";

/** The optional parts are set only for a venue whose legs the gate must put back. */
interface LegsToPlace {
  clientOrderId: string;
  symbol: string;
  /** The side of the legs. If the position turns, they are not placed. */
  side?: Side;
  /** Nearest first. They go on the shares that get a new leg. */
  targets?: Target[];
  clears?: StopObstacle;
  /** Makes these an entry's own legs, which are to cover this much in all. Other legs stay where they are. */
  entryQty?: DecimalText;
  /** The fills could not be read, so the ledger may lack a part of `entryQty`. */
  unbooked?: true;
}

export interface SetStop extends LegsToPlace {
  kind: "set_stop";
  stopLoss: DecimalText;
  /** The position is owed a stop, which is missed from this time. */
  dueAt?: IsoTime;
  /** Set where an agent's stop takes the place of one that is off. That one goes back if the agent's is refused. */
  formerStop?: DecimalText;
  /** When the venue first refused a stop that the gate is putting back. */
  refusedAt?: IsoTime;
}

/** Puts back take-profits that had no stop. */
export interface SetTargets extends LegsToPlace {
  kind: "set_targets";
}

export interface CancelLeg {
  kind: "cancel_leg";
  clientOrderId: string;
  symbol: string;
  leg: LegKind;
  /** Its position seems to be gone. If the venue shows one after all, the leg stays. */
  ifFlat?: true;
  /** The stop that ends with this target, and must stand again before the cancel is done. */
  keepsStop?: Target;
}

/** A change to protective legs. Repeating one is harmless, so it is sent until the venue answers. */
export type Instruction = SetStop | SetTargets | CancelLeg;

export const isForEntry = (instruction: Instruction): boolean =>
  instruction.kind !== "cancel_leg" && instruction.entryQty !== undefined;

/** Whether it is the gate's own, to put legs back, and not one that an agent asked for. */
export const isRestoring = (instruction: Instruction): boolean =>
  instruction.kind === "set_targets" ||
  (instruction.kind === "set_stop" && instruction.dueAt !== undefined && instruction.formerStop === undefined);

interface Priced {
  side: Side;
  limitPrice?: DecimalText | null;
}

/** Whether two orders in one symbol could fill against each other. Only limits that do not meet rule it out. */
export function mayCross(a: Priced, b: Priced): boolean {
  if (a.side === b.side) return false;
  const [buy, sell] = a.side === "buy" ? [a, b] : [b, a];
  return !buy.limitPrice || !sell.limitPrice || dec(buy.limitPrice).gte(sell.limitPrice);
}

const CLIENT_ORDER_PREFIX = "cs-";
export const clientOrderIdOf = (decisionId: string): string => CLIENT_ORDER_PREFIX + decisionId;

export function decisionIdIn(clientOrderId: string | null): string | null {
  return clientOrderId && /^cs-[0-9a-f]{24}$/.test(clientOrderId) ? clientOrderId.slice(CLIENT_ORDER_PREFIX.length) : null;
}

export const stopsAmong = <Each extends Leg>(legs: readonly Each[]): Each[] => legs.filter(({ kind }) => kind === "stopLoss");

/** A stop and its target share their shares. */
export function heldByLegs(legs: readonly Leg[]): Decimal {
  const held = new Map<string | number, Decimal>();
  for (const [index, { parentClientOrderId, kind, qty, pair }] of legs.entries()) {
    const pairs =
      parentClientOrderId !== null &&
      legs.some((it) => it.parentClientOrderId === parentClientOrderId && it.kind !== kind && !it.pair);
    const key = pair ?? (pairs ? parentClientOrderId : index);
    if (dec(qty).gt(held.get(key) ?? 0)) held.set(key, dec(qty));
  }
  return sum([...held.values()]);
}

/** How long a sender may hold a pending order. It is longer than a send may take, so it runs out only when the sender has died. */
export const CLAIM_SECONDS = 15;
