import type { VenueRead } from "@/lib/core/venue-read";
import { CASH_TOLERANCE, heldIn, total } from "../model/truth";
import { CashBook } from "./cash";
import type { History, Outcome, Watch } from "./history";

const DAY_MS = 86_400_000;
const WIDE_SPREAD = 0.02;

const nextMidnight = (ms: number): number => (Math.floor(ms / DAY_MS) + 1) * DAY_MS;

/** The figures at a moment when the gate saw the whole truth. */
interface Reading {
  /** How many there had been. */
  fills: number;
  equity: number;
  marks: Record<string, number>;
  dayStart: number;
  dayEndsAtMs: number;
  peak: number;
}

const nothingYet = () => ({
  wasRead: false,
  /** The gate has stored a reading besides that of the latest turn, perhaps on a read that was not the whole truth. */
  otherReadings: false,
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
  private readonly cash: CashBook;
  private readonly latches = new Map<"daily loss" | "drawdown", Latch>();

  constructor(private readonly history: History) {
    this.cash = new CashBook(history);
  }

  ended(outcome: Outcome): void {
    const { history, latches } = this;
    this.cash.note(outcome);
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
    const readings = logged.filter(({ type }) => type === "equity.read").length;
    since.otherReadings ||= since.wasRead || readings > 1;
    since.wasRead ||= readings > 0;
    since.resumed ||= kind === "resume";
    if (kind === "resume") latches.delete("drawdown");
    if (kind === "mark_transfer" || cashMoves.length > 0 || unexplainedCash > 0)
      for (const [name, { firm }] of latches) if (!firm) latches.delete(name);
  }

  /** Null unless every position has a quote of this moment. */
  private marksIn({ quotes }: VenueRead, { account }: Outcome): Reading["marks"] | null {
    const { history, last } = this;
    // If the gate has marked a position since, on a read that was not the whole truth, only the quote's bounds are known.
    const unbroken = !this.since.otherReadings && !this.cash.adopted && history.truth.fills.length === last?.fills;
    const marks: Reading["marks"] = {};
    for (const symbol of Object.keys(history.truth.positions)) {
      const quote = quotes[symbol];
      if (!quote || Date.parse(quote.observedAt) !== history.nowMs) return null;
      const [bid, ask] = [Number(quote.bid), Number(quote.ask)];
      const mid = (bid + ask) / 2;
      const previous = (unbroken ? last.marks[symbol] : undefined) ?? Number(account.marks[symbol] ?? mid);
      const isWide = quote.mark === undefined && ask - bid > mid * WIDE_SPREAD;
      if (isWide) history.count("positions marked on a wide quote");
      marks[symbol] = isWide ? Math.min(ask, Math.max(bid, previous)) : Number(quote.mark ?? mid);
    }
    return marks;
  }

  private checkReading(read: VenueRead, outcome: Outcome): void {
    const { history } = this;
    const { truth, nowMs, limits } = history;
    const { risk } = outcome.account;
    const marks = this.marksIn(read, outcome);
    if (!marks || !risk) return;
    const values = Object.entries(marks).map(([symbol, mark]) => history.contracts.value(symbol, heldIn(truth, symbol), mark));
    const equity = total([truth.cash, ...values]);
    // The gate stores no reading while equity stands still, so its last one may be of an earlier day.
    const sameDay = nowMs < Date.parse(risk.dayEndsAt);
    const dayEndsAtMs = sameDay ? Date.parse(risk.dayEndsAt) : nextMidnight(nowMs);
    const dayStart = Number(sameDay ? risk.dayStartEquity : risk.equity);
    const reading = { fills: truth.fills.length, equity, marks, dayStart, dayEndsAtMs, peak: Number(risk.peakEquity) };
    history.count("equity readings checked");
    this.expect("equity", Number(risk.equity), equity, equity);
    if (dayEndsAtMs !== nextMidnight(nowMs)) history.fail("every_cost_counts", `the day ends at ${risk.dayEndsAt}`);
    const shift = this.cash.settle();
    if (this.last) this.checkBaselines(this.last, reading, shift);

    const latch = (
      name: "daily loss" | "drawdown",
      from: number,
      [amount, percent]: [number, number?],
      untilMs: number,
    ): void => {
      const excess = (base: number): number =>
        base - equity - Math.min(amount, percent === undefined ? amount : (Math.max(0, base) * percent) / 100);
      if (excess(from) > CASH_TOLERANCE && !this.latches.get(name)?.firm)
        this.latches.set(name, { firm: excess(from - this.cash.openFalls) > 0, untilMs });
    };
    latch("daily loss", dayStart, [limits.maxDailyLoss, limits.maxDailyLossPct], nextMidnight(nowMs));
    latch("drawdown", reading.peak, [limits.maxDrawdown, limits.maxDrawdownPct], Number.POSITIVE_INFINITY);
    this.last = reading;
    this.since = nothingYet();
  }

  private checkBaselines(last: Reading, now: Reading, [least, most]: [number, number]): void {
    const { otherReadings, resumed } = this.since;
    if (now.dayEndsAtMs === last.dayEndsAtMs)
      this.expect("day's baseline", now.dayStart, last.dayStart + least, last.dayStart + most);
    else if (!otherReadings && now.dayEndsAtMs > last.dayEndsAtMs)
      this.expect("new day's baseline", now.dayStart, last.equity + least, last.equity + most);
    const peakAfter = (shift: number): number => Math.max(now.equity, last.peak + shift);
    if (!resumed)
      this.expect("highest reading", now.peak, peakAfter(least), otherReadings ? Number.POSITIVE_INFINITY : peakAfter(most));
  }

  private expect(name: string, actual: number, least: number, most: number): void {
    if (actual >= least - CASH_TOLERANCE && actual <= most + CASH_TOLERANCE) return;
    const expected = least === most ? least : `${least} to ${most}`;
    this.history.fail("every_cost_counts", `the gate's ${name} is ${actual}, and the venue's books give ${expected}`);
  }
}
