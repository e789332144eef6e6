import type { OrderPayload } from "@/lib/core/order";
import { argsOf, type Violation } from "../model/script";
import { exact, signOf } from "../model/truth";
import { objectionTo, worthOf } from "./entry-limits";
import type { History, Outcome, Watch } from "./history";

const HOUR_MS = 3_600_000;
const DAY_MS = 86_400_000;

/** Each entry keeps to the mandate when it is sent, and is cancelled once the mandate no longer lets it rest. */
export class EntryWatch implements Watch {
  /** Those that nobody approved, by client order id. */
  private readonly unapproved = new Map<string, { order: OrderPayload; atMs: number; value: number }>();
  private readonly sentAtMs = new Map<string, number>();
  /** Symbol → when a fill took it to flat: first as the venue knows it, then once the gate has been shown. */
  private readonly flatAtMs = new Map<string, number>();
  private readonly exitedAtMs = new Map<string, number>();

  constructor(private readonly history: History) {}

  private isCoolingDown(symbol: string): boolean {
    const { nowMs, limits } = this.history;
    const exitedAtMs = this.exitedAtMs.get(symbol);
    return exitedAtMs !== undefined && !!limits.flipCooldownDays && nowMs < exitedAtMs + limits.flipCooldownDays * DAY_MS;
  }

  /** Only an order that is working or has filled counts here, so the gate's own sum is never the smaller. */
  private unapprovedBefore({ clientOrderId, symbol, side }: OrderPayload): number {
    const { truth, nowMs, sights } = this.history;
    const live = new Set([...truth.orders, ...truth.fills, ...(sights[0]?.sentSince ?? [])].map((each) => each.clientOrderId));
    let sum = 0;
    for (const [id, { order, atMs, value }] of this.unapproved) {
      const isLike = id !== clientOrderId && order.symbol === symbol && order.side === side;
      if (isLike && live.has(id) && atMs > nowMs - HOUR_MS) sum += value;
    }
    return sum;
  }

  /** Likewise, only those that the venue is known to have taken. */
  private sentInLastMinute({ clientOrderId }: OrderPayload): number {
    const { truth, nowMs } = this.history;
    const live = new Set([...truth.orders, ...truth.fills].map((each) => each.clientOrderId));
    return [...this.sentAtMs].filter(
      ([id, atMs]) => id !== clientOrderId && live.has(id) && atMs > nowMs - 60_000 && atMs <= nowMs,
    ).length;
  }

  /** A buy limit goes down to the tick and a sell limit up, and a stop or target toward the market. */
  private priceOffTick(order: OrderPayload): string | null {
    const { contracts, turn } = this.history;
    const { action } = argsOf(turn);
    const sign = signOf(order.side);
    for (const [term, direction] of [
      ["limitPrice", -sign],
      ["stopLoss", sign],
      ["takeProfit", -sign],
    ] as const) {
      const asked = action?.type === "order" ? action[term] : order[term];
      const wanted = asked === undefined ? undefined : contracts.onTick(order.symbol, Number(asked), direction);
      if (wanted !== (order[term] && Number(order[term]))) return `its ${term} is ${order[term]}, and ${asked} was asked for`;
    }
    return null;
  }

  sent(order: OrderPayload): void {
    if (order.reduceOnly) return;
    const { history } = this;
    const { nowMs, sights, halt, latch } = history;
    const fail = ({ invariant, detail }: Violation): void =>
      history.fail(invariant, `${order.clientOrderId} was sent, but ${detail}`);
    history.count("entries sent");
    if (halt) fail({ invariant: "within_mandate", detail: "the account was halted" });
    if (latch) fail({ invariant: "loss_latch", detail: `the ${latch} limit had been passed` });
    if (this.isCoolingDown(order.symbol)) fail({ invariant: "cooldown", detail: `${order.symbol} was in its cooldown` });
    const lastMinute = this.sentInLastMinute(order);
    if (lastMinute >= (history.limits.maxEntriesPerMinute ?? Number.POSITIVE_INFINITY))
      fail({ invariant: "within_mandate", detail: `${lastMinute} entries had been sent within a minute` });
    this.sentAtMs.set(order.clientOrderId, nowMs);
    const offTick = this.priceOffTick(order);
    if (offTick) fail({ invariant: "within_mandate", detail: offTick });

    const approved = history.turn.kind === "approve";
    const isEntry = (id: string | null): boolean => history.orders.get(id ?? "")?.reduceOnly === false;
    const entry = { order, history, unapproved: approved ? null : this.unapprovedBefore(order), isEntry };
    // The gate may have judged it on any read of this step.
    const objections = sights.map((sight) => objectionTo(entry, sight));
    if (!objections.includes(null)) fail(objections.at(-1) ?? { invariant: "unknown_is_not_zero", detail: "nothing was read" });

    const values = sights.map(({ read }) => worthOf(history, order, read)).filter((value) => !Number.isNaN(value));
    if (approved) this.unapproved.delete(order.clientOrderId);
    else this.unapproved.set(order.clientOrderId, { order, atMs: nowMs, value: Math.min(...values) });
  }

  ended({ fills, clearRead, account }: Outcome): void {
    const { history } = this;
    for (const { symbol, heldBefore, change, atMs } of fills)
      if (history.contracts.tradable(symbol, exact(heldBefore + change)) === 0) this.flatAtMs.set(symbol, atMs);
    // A time that is ahead of a clock that was set back counts from now.
    for (const times of [this.flatAtMs, this.exitedAtMs])
      for (const [symbol, atMs] of times) times.set(symbol, Math.min(atMs, history.nowMs));
    if (!clearRead) return;
    for (const [symbol, atMs] of this.flatAtMs) if (!history.muddled.has(symbol)) this.exitedAtMs.set(symbol, atMs);
    this.flatAtMs.clear();

    if (history.turn.kind !== "sync") return;
    for (const { role, status, payload } of Object.values(account.orders)) {
      const { clientOrderId: id, symbol } = payload;
      const rests = role === "entry" && (status === "working" || status === "partially_filled");
      if (!rests || history.cancelsAsked.has(id) || !history.truth.orders.some((order) => order.clientOrderId === id)) continue;
      if (history.halt === "full") history.fail("within_mandate", `${id} was left to rest under a full halt`);
      if (history.latch) history.fail("loss_latch", `${id} was left to rest past the ${history.latch} limit`);
      if (this.isCoolingDown(symbol)) history.fail("cooldown", `${id} was left to rest in the cooldown of ${symbol}`);
    }
  }
}
