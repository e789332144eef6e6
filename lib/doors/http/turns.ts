/** How many of a caller's requests run together: many while it is alone, so that they share commits, and few in company. */
const PLACES = { alone: 64, inCompany: 2 };
/** A caller is in company for this long after another's request. */
const COMPANY_MS = 10_000;
/** A request that waits for its venue gives its place up after this long for each place, so 200 a second always start. */
const MS_PER_PLACE = 5;

interface Line {
  running: number;
  exits: (() => void)[];
  others: (() => void)[];
}

/** Shares the gate's thread among callers, so that one with a thousand requests waiting delays another by only a few. */
export class Turns {
  private readonly lines = new Map<string, Line>();
  private latest = { caller: "", atMs: Number.NEGATIVE_INFINITY };
  /** The last request of anyone but the latest caller. */
  private previousAtMs = Number.NEGATIVE_INFINITY;

  /** Every request is noted, also one that takes no turn. */
  note(caller: string): void {
    if (caller !== this.latest.caller) this.previousAtMs = this.latest.atMs;
    this.latest = { caller, atMs: performance.now() };
  }

  /** `isExit` is asked only if the request has to wait. An exit goes before the caller's other requests. */
  async run<Result>(caller: string, isExit: () => Promise<boolean>, work: () => Promise<Result>): Promise<Result> {
    const mustWait = (this.lines.get(caller)?.running ?? 0) >= this.placesFor(caller);
    const kind = mustWait && (await isExit()) ? "exits" : "others";
    const line = this.lines.get(caller) ?? { running: 0, exits: [], others: [] };
    this.lines.set(caller, line);
    await new Promise<void>((start) => {
      line[kind].push(start);
      this.advance(caller, line);
    });

    let hasLeft = false;
    const leave = (): void => {
      if (hasLeft) return;
      hasLeft = true;
      // Not at once: a refusal takes no turn of the event loop, so a line of them would run without a break.
      setImmediate(() => {
        line.running -= 1;
        this.advance(caller, line);
      });
    };
    const deadline = setTimeout(leave, this.placesFor(caller) * MS_PER_PLACE);
    try {
      return await work();
    } finally {
      clearTimeout(deadline);
      leave();
    }
  }

  private placesFor(caller: string): number {
    const otherAtMs = caller === this.latest.caller ? this.previousAtMs : this.latest.atMs;
    return performance.now() - otherAtMs < COMPANY_MS ? PLACES.inCompany : PLACES.alone;
  }

  private advance(caller: string, line: Line): void {
    while (line.running < this.placesFor(caller)) {
      const start = line.exits.shift() ?? line.others.shift();
      if (!start) break;
      line.running += 1;
      start();
    }
    if (line.running === 0) this.lines.delete(caller);
  }
}
