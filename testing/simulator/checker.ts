import type { Decision } from "@/lib/core/messages/decisions";
import type { OrderPayload } from "@/lib/core/order";
import type { Clock } from "@/lib/core/time";
import type { VenueAnswer, VenueRead } from "@/lib/core/venue-read";
import type { StepOutput } from "@/lib/features/fixtures/scenarios/run-scenario";
import type { WireObserver } from "@/lib/features/fixtures/scenarios/wire";
import { objectionTo, type Sight } from "./entry-check";
import { argsOf, type Invariant, type Limits, type Turn, type Violation } from "./script";

const DAY_MS = 86_400_000;

/** The checker's own loss latches. They close only on evidence that the gate certainly had, so never before the gate's should. */
class LossWatch {
  private peak = Number.NEGATIVE_INFINITY;
  private drawdown = false;
  private dailyLossUntilMs = 0;

  /** For a read that the gate called ready to trade on. */
  noteEquity({ portfolio, quotes }: VenueRead, maxDrawdown: number): void {
    let equity = Number(portfolio?.cash);
    for (const [symbol, qty] of Object.entries(portfolio?.positions ?? {}))
      equity += (Number(qty) * (Number(quotes[symbol]?.bid) + Number(quotes[symbol]?.ask))) / 2;
    if (Number.isNaN(equity)) return;
    this.peak = Math.max(this.peak, equity);
    this.drawdown ||= this.peak - equity > maxDrawdown;
  }

  /** A limit that an agent was told it had passed stays passed, though prices recover. */
  noteVerdict({ checks }: Decision, nowMs: number): void {
    const failed = checks.filter(({ passed }) => !passed).map(({ code }) => code);
    if (failed.includes("portfolio_stale")) return;
    this.drawdown ||= failed.includes("drawdown");
    if (failed.includes("daily_loss")) this.dailyLossUntilMs = (Math.floor(nowMs / DAY_MS) + 1) * DAY_MS;
  }

  /** After a deposit or a withdrawal, earlier readings are no measure. */
  forgetPeak(): void {
    this.peak = Number.NEGATIVE_INFINITY;
  }

  resume(): void {
    this.forgetPeak();
    this.drawdown = false;
  }

  latched(nowMs: number): string | null {
    return this.drawdown ? "drawdown" : nowMs < this.dailyLossUntilMs ? "daily loss" : null;
  }
}

/**
 * Watches what callers ask, what they are told, and what passes between the gate and the venue.
 * It imports only types from the product, so that a fault in a rule cannot be repeated here.
 */
export class Checker implements WireObserver {
  readonly violations: Violation[] = [];
  /** The latest answer about each decision, by its id. */
  readonly told = new Map<string, Decision>();
  readonly fillsShown = new Set<string>();
  /** By request id, as are the next three. */
  readonly holds = new Map<string, NonNullable<Decision["hold"]>>();
  private readonly attempted = new Set<string>();
  private readonly taken = new Set<string>();
  private readonly writtenOff = new Set<string>();
  private readonly entries = new Set<string | null>();
  private readonly losses = new LossWatch();
  private turn: Turn = { kind: "", args: {} };
  private sights: Sight[] = [];
  private loseNextOrder = false;
  private halted = false;
  latestRead: VenueRead | null = null;
  /** The furthest that the clock has been. */
  latestMs = 0;
  /** The venue has changed the account without a fill. */
  adjusted = false;

  constructor(
    private limits: Limits,
    private readonly clock: Clock,
  ) {}

  get stopped(): boolean {
    return this.halted || this.losses.latched(this.clock.nowMs()) !== null;
  }

  wasSent(requestId: string): boolean {
    return this.attempted.has(requestId);
  }

  fail(invariant: Invariant, detail: string): void {
    this.violations.push({ invariant, detail });
  }

  begin(turn: Turn): void {
    this.turn = turn;
    this.sights = [];
    this.latestMs = Math.max(this.latestMs, this.clock.nowMs());
    this.adjusted ||= turn.kind === "adjust";
    const { submit, requestId = "" } = argsOf(turn);
    if (turn.kind === "venue" && submit) this.loseNextOrder = submit === "timeout_lost";
    if (turn.kind === "resolve") this.writtenOff.add(requestId);
  }

  shown(read: VenueRead): void {
    this.latestRead = read;
    this.sights.push({ read, sentSince: [] });
    for (const { id } of read.activity?.items ?? []) this.fillsShown.add(id);
  }

  sent(order: OrderPayload): void {
    const { requestId = "", action } = argsOf(this.turn);
    const request = requestId.includes("{n}") ? order.clientOrderId : requestId;
    this.attempted.add(request);
    // An operator who wrongly writes an order off lets it be sent again. The venue then knows it by its id.
    const repeatsWriteOff = this.writtenOff.delete(request) && this.taken.has(order.clientOrderId);
    if (this.taken.has(request) && !repeatsWriteOff) this.fail("at_most_once", `${request} was sent again after it had arrived`);
    if (!this.taken.has(order.clientOrderId)) {
      if (!this.loseNextOrder) this.taken.add(request).add(order.clientOrderId);
      this.loseNextOrder = false;
    }
    if (action?.type === "close" && !order.reduceOnly) this.fail("way_out", `the close ${request} could open a position`);
    if (this.turn.kind === "approve") this.checkApproval(order, request);
    if (!order.reduceOnly) this.checkEntry(order, request);
    for (const sight of this.sights) sight.sentSince.push(order);
  }

  answered(order: OrderPayload, { outcome }: VenueAnswer): void {
    if (outcome === "refused") for (const sight of this.sights) sight.sentSince = sight.sentSince.filter((it) => it !== order);
  }

  /** `types` are of the events that the step logged. After a crash, nothing else says whether an operator's act landed. */
  end(results: readonly StepOutput[], types: ReadonlySet<string>): void {
    const { kind } = this.turn;
    const happened = (event: string): boolean => !results[0]?.crashed || types.has(event);
    if (kind === "halt" && happened("halt.set")) this.halted = true;
    if (kind === "mandate" && happened("mandate.set")) this.limits = { ...this.limits, ...argsOf(this.turn).set };
    if (kind === "resume" && happened("halt.lifted")) {
      this.halted = false;
      this.losses.resume();
    }
    if (types.has("cash.adjusted")) this.losses.forgetPeak();
    for (const result of results) {
      if (result.error === "not_held") this.holds.delete(argsOf(this.turn).requestId ?? "");
      if (result.error === "internal_error") this.fail("no_internal_error", String(result.message));
      if (result.status === "ready" && this.latestRead) this.losses.noteEquity(this.latestRead, this.limits.maxDrawdown);
      if ("verdict" in result) this.noteDecision(result as unknown as Decision);
    }
  }

  private noteDecision(decision: Decision): void {
    const { id, requestId, action, verdict, codes, hold, replayed } = decision;
    this.told.set(id, decision);
    if (hold?.status === "waiting") this.holds.set(requestId, hold);
    else this.holds.delete(requestId);
    if (replayed || this.turn.kind !== "propose") return;
    this.losses.noteVerdict(decision, this.clock.nowMs());
    if (action.type === "close" && verdict !== "allowed" && codes.join() !== "no_position")
      this.fail("way_out", `the close ${requestId} was ${verdict}: ${codes.join(", ")}`);
  }

  private checkApproval(order: OrderPayload, request: string): void {
    const hold = this.holds.get(request);
    this.holds.delete(request);
    const fail = (why: string): void => this.fail("approved_terms_once", `${request} was sent ${why}`);
    const { fingerprint = hold?.fingerprint } = argsOf(this.turn);
    if (!hold || hold.fingerprint !== fingerprint) fail("with no such hold waiting");
    else if (hold.qty !== order.qty) fail(`for ${order.qty}, and ${hold.qty} was approved`);
    else if (Date.parse(hold.expiresAt) <= this.clock.nowMs()) fail("after its hold had expired");
  }

  private checkEntry(order: OrderPayload, request: string): void {
    const nowMs = this.clock.nowMs();
    const fail = ({ invariant, detail }: Violation): void => this.fail(invariant, `${request} was sent, but ${detail}`);
    const latch = this.losses.latched(nowMs);
    if (this.halted) fail({ invariant: "within_mandate", detail: "the account was halted" });
    if (latch) fail({ invariant: "loss_latch", detail: `the ${latch} limit had been passed` });

    this.entries.add(order.clientOrderId);
    const isEntry = (id: string | null): boolean => this.entries.has(id);
    const entry = { order, limits: this.limits, nowMs, approved: this.turn.kind === "approve", isEntry };
    // The gate may have judged it on any read of this step.
    const objections = this.sights.map((sight) => objectionTo(entry, sight));
    if (!objections.includes(null)) fail(objections.at(-1) ?? { invariant: "unknown_is_not_zero", detail: "nothing was read" });
  }
}
