import type { VenueRead } from "@/lib/core/venue-read";
import { GRACE_MS } from "../model/script";
import { type TrueCashMove, total } from "../model/truth";
import type { History, Outcome, Watch } from "./history";

const DAY_MS = 86_400_000;
const WIDE_SPREAD = 0.02;

const nextMidnight = (ms: number): number => (Math.floor(ms / DAY_MS) + 1) * DAY_MS;

/** The sum of those above zero, and the size of the sum of those below. */
const above = (amounts: number[]): number => total(amounts.filter((amount) => amount > 0));
const below = (amounts: number[]): number => above(amounts.map((amount) => -amount));

/** The figures at a moment when the gate saw the whole truth. */
interface Reading {
  atMs: number;
  /** How many there had been. */
  fills: number;
  cashMoves: number;
  equity: number;
  marks: Record<string, number>;
  dayStart: number;
  dayEndsAtMs: number;
  peak: number;
}

/** What has happened since. Unexplained rises and falls are both counted above zero. */
const nothingYet = () => ({
  transfers: 0,
  charges: 0,
  rises: 0,
  falls: 0,
  wasRead: false,
  /** The gate has stored a reading besides that of the latest turn, perhaps on a read that was not the whole truth. */
  otherReadings: false,
  marked: false,
  adopted: false,
  inMismatch: new Set<TrueCashMove>(),
  resumed: false,
});

/** A latch that rests on an unexplained fall is not `firm`: an explanation may open it. */
interface Latch {
  firm: boolean;
  untilMs: number;
}

/**
 * Every cost counts. Whenever the gate has been shown everything, its equity must be the venue's cash and positions at the
 * checker's own marks, and since the last such moment its baselines must have moved by the venue's transfers, and nothing else.
 */
export class EquityWatch implements Watch {
  private last: Reading | null = null;
  private since = nothingYet();
  /** Unexplained changes that earlier readings showed, with when. Falls are below zero. */
  private unexplained: { amount: number; atMs: number }[] = [];
  private readonly latches = new Map<"daily loss" | "drawdown", Latch>();

  constructor(private readonly history: History) {}

  ended(outcome: Outcome): void {
    const { history, latches } = this;
    this.noteChanges(outcome);
    const inDoubt = Object.values(outcome.account.orders).some(({ status }) => status === "unknown");
    if (outcome.clearRead && !inDoubt) this.checkReading(outcome.clearRead, outcome);

    const daily = latches.get("daily loss");
    if (daily) daily.untilMs = Math.min(daily.untilMs, nextMidnight(history.nowMs));
    for (const [name, { untilMs }] of latches) if (untilMs <= history.nowMs) latches.delete(name);
    history.latch = [...latches.keys()][0] ?? null;
  }

  private noteChanges({ cashMoves, unexplainedCash, logged }: Outcome): void {
    const { since, latches } = this;
    const { kind } = this.history.turn;
    for (const move of cashMoves) {
      if (move.kind === "transfer") since.transfers += move.amount;
      else since.charges += Math.abs(move.amount);
    }
    since[unexplainedCash > 0 ? "rises" : "falls"] += Math.abs(unexplainedCash);
    const readings = logged.filter(({ type }) => type === "equity.read").length;
    since.otherReadings ||= since.wasRead || readings > 1;
    since.wasRead ||= readings > 0;
    if (logged.some(({ type }) => type === "portfolio.adopted")) this.noteAdoption();
    since.marked ||= kind === "mark_transfer";
    since.resumed ||= kind === "resume";
    if (kind === "resume") latches.delete("drawdown");
    if (kind === "mark_transfer" || cashMoves.length > 0 || unexplainedCash > 0)
      for (const [name, { firm }] of latches) if (!firm) latches.delete(name);
  }

  /** Cash that moves with a position mismatch belongs to the mismatch, and so does a transfer that the venue had not yet reported. */
  private noteAdoption(): void {
    const { truth, shown } = this.history;
    this.since.adopted = true;
    // Nor can that cash tell a new move from the late report of an earlier change of the same amount.
    const mayBeReport = ({ amount }: TrueCashMove): boolean => this.unexplained.some((change) => change.amount === amount);
    for (const move of truth.cashMoves.slice(this.last?.cashMoves))
      if (mayBeReport(move) || (move.kind === "transfer" && !shown.has(move.id))) this.since.inMismatch.add(move);
  }

  /** Null unless every position has a quote of this moment. */
  private marksIn({ quotes }: VenueRead, { account }: Outcome): Reading["marks"] | null {
    const { history, last } = this;
    const marks: Reading["marks"] = {};
    for (const symbol of Object.keys(history.truth.positions)) {
      const quote = quotes[symbol];
      if (!quote || Date.parse(quote.observedAt) !== history.nowMs) return null;
      const [bid, ask] = [Number(quote.bid), Number(quote.ask)];
      const mid = (bid + ask) / 2;
      // If the gate has marked it since on a read that was not the whole truth, only the bounds are known.
      const unbroken = !this.since.otherReadings && history.truth.fills.length === last?.fills;
      const previous = (unbroken && !this.since.adopted ? last?.marks[symbol] : undefined) ?? Number(account.marks[symbol]);
      const isWide = ask - bid > mid * WIDE_SPREAD;
      if (isWide) history.count("positions marked on a wide quote");
      marks[symbol] = isWide ? Math.min(ask, Math.max(bid, previous)) : mid;
    }
    return marks;
  }

  /** The least and the most by which the baselines may have moved. They are the same unless unexplained cash met other cash. */
  private allowedShift(last: Reading): [number, number] {
    const { transfers, charges, rises, falls, marked, adopted } = this.since;
    const young = this.unexplained
      .filter(({ atMs }) => atMs + GRACE_MS >= Math.min(last.atMs, this.history.nowMs))
      .map(({ amount }) => amount);
    const sureRises = adopted ? 0 : Math.max(0, rises - falls - below(young));
    const markable = marked ? this.openFalls() + falls + charges : 0;
    const absorbed = [...this.since.inMismatch].map(({ amount }) => amount);
    const [deposits, withdrawals] = [above(absorbed), below(absorbed)];
    if (absorbed.length > 0) this.history.count("allowed: unreported transfer adopted with a mismatch");
    return [transfers + sureRises - Math.min(falls, above(young)) - markable - deposits, transfers + rises + withdrawals];
  }

  private openFalls(): number {
    return below(this.unexplained.map(({ amount }) => amount));
  }

  private checkReading(read: VenueRead, outcome: Outcome): void {
    const { history, since } = this;
    const { truth, nowMs, limits } = history;
    const { risk } = outcome.account;
    const marks = this.marksIn(read, outcome);
    if (!marks || !risk) return;
    const equity = truth.cash + total(Object.entries(marks).map(([symbol, mark]) => mark * (truth.positions[symbol] ?? 0)));
    // The gate stores no reading while equity stands still, so its last one may be of an earlier day.
    const sameDay = nowMs < Date.parse(risk.dayEndsAt);
    const dayEndsAtMs = sameDay ? Date.parse(risk.dayEndsAt) : nextMidnight(nowMs);
    const baselines = {
      dayStart: Number(sameDay ? risk.dayStartEquity : risk.equity),
      dayEndsAtMs,
      peak: Number(risk.peakEquity),
    };
    const reading = { atMs: nowMs, fills: truth.fills.length, cashMoves: truth.cashMoves.length, equity, marks, ...baselines };
    history.count("equity readings checked");
    this.expect("equity", Number(risk.equity), equity, equity);
    if (dayEndsAtMs !== nextMidnight(nowMs)) history.fail("every_cost_counts", `the day ends at ${risk.dayEndsAt}`);
    if (this.last) this.checkBaselines(this.last, reading);

    this.unexplained.push(...[since.rises, -since.falls].filter(Boolean).map((amount) => ({ amount, atMs: nowMs })));
    const latch = (name: "daily loss" | "drawdown", loss: number, limit: number, untilMs: number): void => {
      if (loss > limit && !this.latches.get(name)?.firm)
        this.latches.set(name, { firm: loss - this.openFalls() > limit, untilMs });
    };
    latch("daily loss", reading.dayStart - equity, limits.maxDailyLoss, nextMidnight(nowMs));
    latch("drawdown", reading.peak - equity, limits.maxDrawdown, Number.POSITIVE_INFINITY);
    this.last = reading;
    this.since = nothingYet();
  }

  private checkBaselines(last: Reading, now: Reading): void {
    const { transfers, charges, otherReadings, resumed } = this.since;
    const [least, most] = this.allowedShift(last);
    const isNext = !otherReadings;
    if (least === most && (transfers !== 0 || charges !== 0)) this.history.count("baselines checked exactly after a cash move");
    if (now.dayEndsAtMs === last.dayEndsAtMs)
      this.expect("day's baseline", now.dayStart, last.dayStart + least, last.dayStart + most);
    else if (isNext && now.dayEndsAtMs > last.dayEndsAtMs)
      this.expect("new day's baseline", now.dayStart, last.equity + least, last.equity + most);
    const peakAfter = (shift: number): number => Math.max(now.equity, last.peak + shift);
    if (!resumed) this.expect("highest reading", now.peak, peakAfter(least), isNext ? peakAfter(most) : Number.POSITIVE_INFINITY);
  }

  private expect(name: string, actual: number, least: number, most: number): void {
    if (actual >= least - 1e-6 && actual <= most + 1e-6) return;
    const expected = least === most ? least : `${least} to ${most}`;
    this.history.fail("every_cost_counts", `the gate's ${name} is ${actual}, and the venue's books give ${expected}`);
  }
}
