import type { OrderPayload } from "@/lib/core/order";
import { type Activity, FAILED_READ, type PortfolioView, type VenueAnswer, type VenueRead } from "@/lib/core/venue-read";
import type { Gate } from "@/lib/gate/gate";
import type { ReadRequest, Venue } from "@/lib/venues/venue";

export interface WireFaults {
  /** `late` holds every new fill back, `newest_first` all but the newest, and `doubled` repeats recent ones. */
  fills?: "prompt" | "late" | "newest_first" | "doubled";
  reads?: "ok" | "down";
  /** For the next read only: this part of it is from before the latest fills. */
  tear?: "fills" | "portfolio";
}

/** Told of what passes between the gate and its venue. */
export interface Tap {
  shown(read: VenueRead): void;
  sent(order: OrderPayload): void;
  answered(order: OrderPayload, answer: VenueAnswer): void;
}

interface Line {
  faults: WireFaults;
  recent: Activity[];
  lastPortfolio: PortfolioView | null;
}

const FILLS_REPEATED = 3;

function distort(line: Line, request: ReadRequest, read: VenueRead): VenueRead {
  const { faults, recent, lastPortfolio } = line;
  const { fills, reads, tear } = faults;
  if (reads === "down") return FAILED_READ;
  faults.tear = undefined;
  line.lastPortfolio = read.portfolio;
  const portfolio = tear === "portfolio" ? lastPortfolio : read.portfolio;
  if (!read.activity) return { ...read, portfolio };

  const { items, cursor } = read.activity;
  if (fills === "late" || tear === "fills") return { ...read, portfolio, activity: { items: [], cursor: request.cursor } };
  if (fills === "newest_first") return { ...read, portfolio, activity: { items: items.slice(-1), cursor: request.cursor } };
  line.recent = [...recent, ...items].slice(-FILLS_REPEATED);
  return { ...read, portfolio, activity: { items: fills === "doubled" ? [...items, ...line.recent] : items, cursor } };
}

/** What lies between a scenario's gate and the world. It can spoil reads, and cut the gate off as if its process had died. */
export class Wire {
  tap: Tap | null = null;
  private readonly lines = new Map<string, Line>();
  private pointsToCrash = Number.POSITIVE_INFINITY;

  setFaults(account: string, faults: WireFaults): void {
    Object.assign(this.lineOf(account).faults, faults);
  }

  /** There is a point just before, and one just after, each of the gate's transactions and each request to act. */
  crashAt(point: number): void {
    this.pointsToCrash = point;
  }

  get crashed(): boolean {
    return this.pointsToCrash <= 0;
  }

  recover(): void {
    this.pointsToCrash = Number.POSITIVE_INFINITY;
  }

  connect(gate: Gate): Gate {
    return {
      ...gate,
      transact: (account, compute) => this.mortal(() => gate.transact(account, compute)),
      venues: (config) => {
        const venue = gate.venues(config);
        return venue && this.reach(venue, this.lineOf(config.id));
      },
    };
  }

  private lineOf(account: string): Line {
    const line = this.lines.get(account) ?? { faults: {}, recent: [], lastPortfolio: null };
    this.lines.set(account, line);
    return line;
  }

  private passPoint(): void {
    if (--this.pointsToCrash <= 0) throw new Error("The scenario crashed the gate here.");
  }

  private async mortal<Result>(effect: () => Promise<Result>): Promise<Result> {
    this.passPoint();
    const result = await effect();
    this.passPoint();
    return result;
  }

  private reach(venue: Venue, line: Line): Venue {
    return {
      ...venue,
      read: async (request, signal) => {
        const read = distort(line, request, await venue.read(request, signal));
        this.tap?.shown(read);
        return read;
      },
      submit: (order, signal) =>
        this.mortal(async () => {
          this.tap?.sent(order);
          const answer = await venue.submit(order, signal);
          this.tap?.answered(order, answer);
          return answer;
        }),
      cancel: (order, signal) => this.mortal(() => venue.cancel(order, signal)),
      instruct: (instruction, signal) => this.mortal(() => venue.instruct(instruction, signal)),
    };
  }
}
