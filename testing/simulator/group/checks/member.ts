import type { OrderPayload } from "@/lib/core/order";
import type { Fill, VenueAnswer, VenueOrder, VenueRead } from "@/lib/core/venue-read";
import type { ReadRequest } from "@/lib/venues/common/venue";
import { signOf } from "../../model/truth";
import { exactly, type Range, spanOf } from "../model/range";
import { type AccountTerms, type Quote, worthOf } from "../model/script";

export interface SentOrder {
  id: string;
  symbol: string;
  sign: number;
  isEntry: boolean;
  limitPrice: number | undefined;
  /** The bid or the ask at which it would have traded when it was sent. */
  touch: number;
  /** What may fill in all, and what has been shown to. */
  qty: number;
  filled: number;
  /** `missing` if the venue has no such order open, though the gate may count it until it is sure of that. */
  fate: "unknown" | "taken" | "missing";
}

/** The account as the venue had shown it by one moment. */
export interface View {
  /** Orders all that the checker sees, across accounts. */
  tick: number;
  positions: Record<string, number>;
  /** By symbol, and under `touchKey` the bids and asks at which open orders stand. */
  marks: Record<string, Range>;
  orders: SentOrder[];
  /** The ids of the orders that had been sent in the present step. */
  sent: ReadonlySet<string>;
}

export const markOf = ({ bid, ask, mark }: Quote): number => mark ?? (bid + ask) / 2;

export const touchKey = (symbol: string, sign: number): string => `${symbol} ${sign > 0 ? "ask" : "bid"}`;

const withPrice = (marks: View["marks"], key: string, price: number): View["marks"] => ({
  ...marks,
  [key]: spanOf([exactly(price), marks[key] ?? exactly(price)]),
});

export function orderOf({ clientOrderId, symbol, side, qty, limitPrice, reduceOnly }: OrderPayload, touch: number): SentOrder {
  const terms = { symbol, sign: signOf(side), qty: Number(qty), limitPrice: limitPrice ? Number(limitPrice) : undefined };
  return { id: clientOrderId, ...terms, isEntry: !reduceOnly, touch, filled: 0, fate: "unknown" };
}

/**
 * What one account's venue has shown, and what was sent to it. The gate stores a read some time after it is shown, or never if
 * it crashes. So this keeps every view that the gate may have now, and drops the older ones once a newer must have been stored.
 */
export class Member {
  views: View[] = [];
  /** Likewise, equity less all transfers. */
  results: number[] = [];
  equity = 0;
  /** Of its latest whole read. */
  readAtMs = Number.NEGATIVE_INFINITY;
  /** What the present step has seen: a try to read, the fills, a whole read, and the results of those that gave the equity. */
  step = { tried: false, listed: false, readFrom: -1, results: [] as number[] };

  private readonly positions: Record<string, number> = {};
  private readonly orders = new Map<string, SentOrder>();
  private readonly booked = new Set<string>();
  private marks: Record<string, Range> = {};
  private sentInStep = new Set<string>();
  /** The orders of which this step has brought news, with what was known before. */
  private readonly news = new Map<SentOrder, Pick<SentOrder, "qty" | "fate">>();
  private transfers = 0;
  private hasUnsettled = false;
  /** Where an exit has sold what an unknown entry bought unseen. The position that this shows is not real. */
  private readonly exitsAhead = new Set<string>();

  constructor(
    readonly id: string,
    readonly terms: AccountTerms,
    private readonly nextTick: () => number,
  ) {
    this.addView();
  }

  get latest(): View {
    return this.views.at(-1) as View;
  }

  /** Those that a gate may have once it has itself read the account in this step. */
  get viewsSinceRead(): View[] {
    return this.views.slice(Math.max(0, this.step.readFrom));
  }

  get result(): Range {
    return spanOf(this.results.map(exactly));
  }

  get resultSinceRead(): Range {
    return this.step.results.length > 0 ? spanOf(this.step.results.map(exactly)) : this.result;
  }

  get isSurelyInPlay(): boolean {
    const isOpen = ({ fate }: SentOrder): boolean => fate !== "missing";
    return this.views.every(({ positions, orders }) => Object.keys(positions).length > 0 || orders.some(isOpen));
  }

  /** An order that has ended stays in play until a whole read has settled it. */
  get mayBeInPlay(): boolean {
    return this.hasUnsettled || this.views.some(({ positions, orders }) => Object.keys(positions).length + orders.length > 0);
  }

  noteSent(order: SentOrder): void {
    this.orders.set(order.id, order);
    this.widenMark(touchKey(order.symbol, order.sign), order.touch);
    this.sentInStep = new Set([...this.sentInStep, order.id]);
    this.addView();
  }

  /** The gate stored it and has not sent it, as after a crash. */
  noteUnsent(stored: SentOrder): void {
    const order: SentOrder = stored.isEntry ? stored : { ...stored, fate: "missing" };
    const key = touchKey(order.symbol, order.sign);
    this.orders.set(order.id, order);
    this.widenMark(key, order.touch);
    for (const view of this.views) {
      view.orders = [...view.orders.filter(({ id }) => id !== order.id), { ...order }];
      view.marks = withPrice(view.marks, key, order.touch);
    }
  }

  noteAnswer(id: string, answer: VenueAnswer): void {
    if (answer.outcome === "refused") this.follow(id, { status: "refused", qty: "0", filledQty: "0" });
    if (answer.outcome === "accepted" && answer.order) this.follow(id, answer.order);
    this.addView();
  }

  noteRead(request: ReadRequest, read: VenueRead, nowMs: number): void {
    this.step.tried = true;
    if (!read.activity) return;
    this.step.listed = true;
    for (const item of read.activity.items.filter(({ id }) => !this.booked.has(id))) {
      this.booked.add(item.id);
      if (item.kind === "transfer") this.transfers += Number(item.amount);
      if (item.kind === "fill") this.book(item);
    }
    for (const order of this.orders.values()) {
      const found = read.lookups[order.id];
      if (found === "not_found") order.fate = "missing";
      else if (found) this.follow(order.id, found);
      else if (order.fate === "missing" && !request.orders.some((each) => each.clientOrderId === order.id))
        this.orders.delete(order.id);
    }
    if (read.portfolio) {
      this.value(read, Number(read.portfolio.cash));
      this.readAtMs = nowMs;
      if (this.step.readFrom < 0) this.step.readFrom = this.views.length;
    }
    this.addView();
  }

  /** `isStored` is false if a gate crashed. Outside any group, a server may leave new marks unstored for a minute. */
  endStep(isStored: boolean, marksAreStored: boolean): void {
    if (!isStored) this.doubtNews();
    this.news.clear();
    const hadOrders = this.views.some(({ orders }) => orders.length > 0);
    this.hasUnsettled = hadOrders || (this.hasUnsettled && !(isStored && this.step.readFrom >= 0));
    const isValued = isStored && marksAreStored && this.step.results.length > 0;
    if (isValued) this.results = this.results.slice(-1);
    else this.marks = this.widestMarks();
    this.sentInStep = new Set();
    if (isStored && this.step.listed) {
      this.views = [];
      this.addView();
    }
    for (const view of this.views) view.sent = this.sentInStep;
    this.step = { tried: false, listed: false, readFrom: -1, results: [] };
  }

  /** A gate that crashed may never learn what it was told, for as long as lookups fail. */
  private doubtNews(): void {
    for (const [order, { qty, fate }] of this.news)
      this.orders.set(order.id, { ...order, qty, fate: order.qty < qty ? "missing" : fate });
    this.addView();
  }

  private widestMarks(): Record<string, Range> {
    const symbols = new Set(this.views.flatMap(({ marks }) => Object.keys(marks)));
    const widest = (symbol: string): Range => spanOf(this.views.flatMap(({ marks }) => marks[symbol] ?? []));
    return Object.fromEntries([...symbols].map((symbol) => [symbol, widest(symbol)]));
  }

  private widenMark(symbol: string, price: number): void {
    this.marks = withPrice(this.marks, symbol, price);
  }

  private book({ symbol, side, qty, price, clientOrderId }: Fill): void {
    const held = (this.positions[symbol] ?? 0) + signOf(side) * Number(qty);
    if (held === 0) delete this.positions[symbol];
    else this.positions[symbol] = held;
    this.widenMark(symbol, Number(price));
    const order = this.orders.get(clientOrderId ?? "");
    if (order) order.filled += Number(qty);
    if (!order?.isEntry && held * signOf(side) > 0) this.exitsAhead.add(symbol);
  }

  private follow(id: string, { status, qty, filledQty }: Pick<VenueOrder, "status" | "qty" | "filledQty">): void {
    const order = this.orders.get(id);
    if (!order) return;
    if (!this.news.has(order)) this.news.set(order, { qty: order.qty, fate: order.fate });
    order.fate = "taken";
    order.qty = Math.min(order.qty, Number(status === "working" ? qty : filledQty));
  }

  private value({ quotes }: VenueRead, cash: number): void {
    const hasUnknown = (symbol: string): boolean =>
      [...this.orders.values()].some((order) => order.symbol === symbol && order.fate !== "taken" && order.filled < order.qty);
    for (const symbol of this.exitsAhead) if (!hasUnknown(symbol)) this.exitsAhead.delete(symbol);
    const isKnown = this.exitsAhead.size === 0;
    this.equity = cash;
    for (const [symbol, { bid, ask, mark }] of Object.entries(quotes)) {
      const price = markOf({ bid: Number(bid), ask: Number(ask), mark: mark === undefined ? undefined : Number(mark) });
      const held = this.positions[symbol] ?? 0;
      this.equity += Math.sign(held) * worthOf(symbol, held, price);
      const prices = { [symbol]: price, [touchKey(symbol, 1)]: Number(ask), [touchKey(symbol, -1)]: Number(bid) };
      for (const [key, each] of Object.entries(prices))
        this.marks = isKnown ? { ...this.marks, [key]: exactly(each) } : withPrice(this.marks, key, each);
    }
    this.results.push(this.equity - this.transfers);
    if (isKnown) this.step.results.push(this.equity - this.transfers);
  }

  private addView(): void {
    for (const { id, qty, filled } of this.orders.values()) if (filled >= qty) this.orders.delete(id);
    const orders = [...this.orders.values()].map((order) => ({ ...order }));
    this.views.push({
      tick: this.nextTick(),
      positions: { ...this.positions },
      marks: this.marks,
      orders,
      sent: this.sentInStep,
    });
  }
}
