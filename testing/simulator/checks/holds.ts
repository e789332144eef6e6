import type { Decision } from "@/lib/core/messages/decisions";
import type { OrderPayload } from "@/lib/core/order";
import { argsOf } from "../model/script";
import type { History, Outcome, Watch } from "./history";

/** A hold opened further in the future than this has expired. */
const FUTURE_MS = 5000;

/** Approved means these terms, once, and no agent buries the queue. */
export class HoldWatch implements Watch {
  /** By request id, as callers were told. */
  readonly waiting = new Map<string, NonNullable<Decision["hold"]>>();
  /** By decision id: when each hold in the log expires, until the log ends it. */
  private readonly stored = new Map<string, number>();

  constructor(private readonly history: History) {}

  private isLive(expiresAtMs: number): boolean {
    const { nowMs, limits } = this.history;
    return nowMs < expiresAtMs && expiresAtMs - limits.approvalTtlSeconds * 1000 <= nowMs + FUTURE_MS;
  }

  sent(order: OrderPayload): void {
    const { history } = this;
    const { requestId = "", fingerprint } = argsOf(history.turn);
    if (history.turn.kind !== "approve" || order.reduceOnly) return;
    const hold = this.waiting.get(requestId);
    this.waiting.delete(requestId);
    history.count("approved orders sent");
    const fail = (why: string): void => history.fail("approved_terms_once", `${requestId} was sent ${why}`);
    if (!hold || hold.fingerprint !== (fingerprint ?? hold.fingerprint)) fail("with no such hold waiting");
    else if (hold.qty !== order.qty) fail(`for ${order.qty}, and ${hold.qty} was approved`);
    else if (!this.isLive(Date.parse(hold.expiresAt))) fail("after its hold had expired");
  }

  ended({ results, decisions, logged }: Outcome): void {
    const { history } = this;
    for (const result of results) {
      const { requestId, hold } = result as Partial<Decision>;
      if (result.error === "not_held") this.waiting.delete(argsOf(history.turn).requestId ?? "");
      if (requestId !== undefined && hold?.status === "waiting") this.waiting.set(requestId, hold);
      else if (requestId !== undefined) this.waiting.delete(requestId);
    }
    for (const { action, verdict } of decisions) {
      if (action.type === "cancel" && !action.leg && verdict === "allowed" && this.waiting.delete(action.requestId))
        history.count("holds withdrawn");
    }
    for (const event of logged) {
      if (event.type === "hold.ended") this.stored.delete(event.body.decisionId);
      if (event.type !== "hold.opened") continue;
      this.stored.set(event.body.decisionId, Date.parse(event.body.expiresAt));
      const live = [...this.stored.values()].filter((expiresAtMs) => this.isLive(expiresAtMs)).length;
      const most = history.limits.maxWaitingHolds;
      if (live > most) history.fail("within_mandate", `${live} holds are waiting, and the most is ${most}`);
    }
  }
}
