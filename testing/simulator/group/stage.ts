import { setImmediate as nextTurn } from "node:timers/promises";
import { eq } from "drizzle-orm";
import type { Database } from "@/db/database";
import { IN_MEMORY } from "@/db/drivers/driver";
import { openDatabase } from "@/db/open";
import { paperAccounts } from "@/db/schema";
import { isRefusal, messageOf } from "@/lib/core/errors";
import { mandateSchema } from "@/lib/core/rules";
import { SECOND_MS, type VirtualClock, virtualClock } from "@/lib/core/time";
import { FAILED_READ, type VenueAnswer } from "@/lib/core/venue-read";
import {
  type OpenScenarioVenue,
  SCENARIO_OPERATOR,
  type ScenarioSandbox,
  sandboxOver,
} from "@/lib/features/fixtures/scenarios/sandbox";
import { STEP_KINDS } from "@/lib/features/fixtures/scenarios/scenario-file";
import { openAccount } from "@/lib/gate/accounts/open-account";
import type { Venue } from "@/lib/venues/common/venue";
import { createPaperExchange, type PaperExchange } from "@/lib/venues/paper";
import type { Books } from "@/lib/venues/paper/books";
import { START, START_MID } from "../model/script";
import type { Outcome, VenueWatcher } from "./checks/checker";
import { type Args, type Call, CONTRACTS, type Opening, type Step } from "./model/script";

const NO_ANSWER: VenueAnswer = { outcome: "unknown", reason: "The simulator has cut the link to this venue." };

/** Two gates that share a database in memory, a clock and a paper venue, and nothing else. */
export class Stage {
  readonly clock: VirtualClock = virtualClock(Date.parse(START));
  private readonly paper: PaperExchange;
  private readonly gates: [ScenarioSandbox, ScenarioSandbox];
  private readonly cutOff = new Set<string>();

  private constructor(
    readonly db: Database,
    { equityIntervalMs }: Opening,
    private readonly watcher: VenueWatcher,
  ) {
    this.paper = createPaperExchange(db, this.clock);
    const openVenue: OpenScenarioVenue = (desk) => ({
      controls: () => this.paper,
      openAccount: (actor, request) => openAccount(desk(), actor, { ...request, venue: "paper" }),
      directory: async ({ id }) => this.watchedVenue(id),
    });
    const open = (): ScenarioSandbox =>
      sandboxOver(db, { clock: this.clock, publicUrl: "http://localhost", openVenue, equityIntervalMs });
    this.gates = [open(), open()];
    this.gates[1].latestSnapshots = this.gates[0].latestSnapshots;
  }

  /** With its symbols listed and its accounts open, and no group yet. */
  static async open(opening: Opening, watcher: VenueWatcher): Promise<Stage> {
    const stage = new Stage(await openDatabase(IN_MEMORY), opening, watcher);
    for (const [symbol, { kind, multiplier }] of Object.entries(CONTRACTS)) {
      const terms = kind === "spot" ? {} : { kind, multiplier: String(multiplier) };
      await stage.paper.setQuote({ symbol, bid: START_MID, ask: START_MID, ...terms });
    }
    for (const [id, { cash, leverage, feeBps, mandate }] of Object.entries(opening.accounts)) {
      const terms = { id, cash, leverage, feeBps, mandate: mandateSchema.parse(mandate), evidence: "simulation" } as const;
      await stage.gates[0].venue.openAccount(SCENARIO_OPERATOR, terms);
      await stage.paper.control(id, { liquidations: "manual" });
    }
    return stage;
  }

  /** The venue's own books, past the gate and every fault. */
  async booksOf(account: string): Promise<Books> {
    const row = await this.db.orm.select().from(paperAccounts).where(eq(paperAccounts.id, account)).get();
    if (!row) throw new Error(`The paper venue has no account ${account}.`);
    return JSON.parse(row.books);
  }

  /** Runs a step until both gates are idle, and starts again one that crashed. */
  async play(step: Step): Promise<Outcome> {
    const results = await Promise.all(step.map((each) => this.run(each)));
    await Promise.all(this.gates.map(({ desk }) => desk.gate.idle()));
    const crashed = this.gates.map(({ wire }) => wire.crashed);
    const faults = this.gates.flatMap((gate, n) => gate.faults.splice(0).filter(() => !crashed[n]));
    for (const gate of this.gates.filter((_, n) => crashed[n])) {
      gate.wire.recover();
      await gate.restart();
    }
    return {
      results: results.map((result, n) => (crashed[step[n]?.gate ?? 0] ? { error: "crashed" } : result)),
      crashed: crashed.includes(true),
      faults: faults.map(messageOf),
    };
  }

  /** Takes back a crash that has not come yet. */
  disarm(): void {
    for (const { wire } of this.gates) wire.recover();
  }

  close(): void {
    this.db.close();
  }

  private async run({ kind, args, gate = 0, delay = 0 }: Call): Promise<Outcome["results"][number]> {
    for (let turns = 0; turns < delay; turns++) await nextTurn();
    try {
      return { value: await this.perform(kind, args, this.gates[gate] as ScenarioSandbox) };
    } catch (error) {
      return { error: isRefusal(error) ? error.code : "internal_error", message: messageOf(error) };
    }
  }

  private async perform(kind: string, args: Args, sandbox: ScenarioSandbox): Promise<unknown> {
    const { account = "", seconds = 0 } = args;
    if (kind === "wait") return this.clock.advanceMs(seconds * SECOND_MS);
    if (kind === "link") return void (args.down ? this.cutOff.add(account) : this.cutOff.delete(account));
    if (kind === "part_fill") return this.fillInPart(account, args);
    const schema = STEP_KINDS.get(kind);
    if (!schema) throw new Error(`There is no step "${kind}".`);
    return schema.parse(args).run(sandbox, account);
  }

  private async fillInPart(account: string, { nth = 0, percent = 50 }: Args): Promise<void> {
    const now = new Date(this.clock.nowMs()).toISOString();
    const working = (await this.booksOf(account)).working.filter(({ expiresAt }) => expiresAt === null || expiresAt > now);
    const order = working[nth % working.length];
    if (!order) return;
    const { clientOrderId, symbol, side, limitPrice } = order;
    const qty = Math.ceil(((Number(order.qty) - Number(order.filledQty)) * percent) / 100);
    const price = limitPrice ?? String(this.watcher.touchOf(symbol, side));
    await this.paper.fill(account, { clientOrderId, qty: String(qty), price });
  }

  private watchedVenue(account: string): Venue {
    const venue = this.paper.venueFor(account);
    const { watcher, cutOff } = this;
    return {
      ...venue,
      async read(request, signal) {
        const read = cutOff.has(account) ? FAILED_READ : await venue.read(request, signal);
        watcher.shown(account, request, read);
        return read;
      },
      async submit(order, signal, terms) {
        watcher.sent(account, order);
        const answer = cutOff.has(account) ? NO_ANSWER : await venue.submit(order, signal, terms);
        watcher.answered(account, order.clientOrderId, answer);
        return answer;
      },
      async cancel(order, signal) {
        const answer = cutOff.has(account) ? NO_ANSWER : await venue.cancel(order, signal);
        if (answer.outcome === "accepted") watcher.answered(account, order.clientOrderId, answer);
        return answer;
      },
    };
  }
}
