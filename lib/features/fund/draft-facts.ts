import { dec, text, ZERO } from "@/lib/core/decimal";
import { exposureRoomsIn } from "@/lib/core/groups/facts";
import { addTotals, totalsOfValues } from "@/lib/core/groups/totals";
import { sameJson } from "@/lib/core/json-patch";
import type { PolicyInput } from "@/lib/core/rules/types";
import { dayStartOf, type IsoTime } from "@/lib/core/time";
import { equityIsKnown, equityOf, sidedExposures } from "@/lib/core/world/figures";
import type { GroupFacts, LossRoom } from "@/lib/core/world/world";
import type { LossKey, PastLosses } from "./past-losses";
import type { PastMembers } from "./past-members";
import type { GroupTerms } from "./read-group";

export interface TriedDecision {
  id: string;
  seq: number;
  at: IsoTime;
  account: string;
}

/** The group as a decision recorded it, with the version of that time. */
export interface Recorded {
  facts: GroupFacts;
  terms: GroupTerms;
}

const LIMIT_KEYS = { dailyLoss: "maxDailyLoss", drawdown: "maxDrawdown" } as const;

const includesAll = (accounts: readonly string[], wanted: readonly string[]): boolean => {
  const found = new Set(accounts);
  return wanted.every((id) => found.has(id));
};

/** What each decision would have been told of a group, had the draft been in force. Ask in the order of the log. */
export class DraftFacts {
  /** Whether a drawdown had to be counted from the oldest decision, since no record has the group's own peak. */
  countsOwnPeak = false;
  private latchedDay: IsoTime | null = null;
  private drawdownLatched = false;

  constructor(
    private readonly name: string,
    private readonly draft: GroupTerms,
    private readonly members: PastMembers,
    private readonly losses: PastLosses,
  ) {}

  /** Two sets of facts, if the log cannot say whether the other members had been read in time. */
  possibleAt({ seq, at, account }: TriedDecision, { now, mandate }: PolicyInput, recorded: Recorded | null): GroupFacts[] {
    const { limits } = this.draft;
    this.members.moveTo(seq);
    const held = addTotals(this.members.othersThan(account), totalsOfValues(sidedExposures(now, mandate), limits));
    const stored = this.members.equityOf(account);
    const losses = this.losses.at(seq, at, stored && equityIsKnown(now) ? equityOf(now, mandate).minus(stored) : ZERO);
    const facts = { name: this.name, version: 0, ...exposureRoomsIn(now, limits, held, mandate.allowShort) };

    const rooms: Pick<GroupFacts, LossKey> = {};
    const day = dayStartOf(at, limits.timezone);
    for (const key of ["dailyLoss", "drawdown"] as const) {
      const limit = limits[LIMIT_KEYS[key]];
      if (limit === undefined) continue;
      const known = recorded && this.roomFromRecord(key, limit, recorded);
      const { room, latched } = known ?? { room: text(dec(limit).minus(losses[key])), latched: false };
      const isPassed = dec(room).lt(0);
      if (key === "dailyLoss") {
        if (isPassed) this.latchedDay = day;
        rooms[key] = { room, latched: latched || this.latchedDay === day };
      } else {
        // The record knows when the group was resumed. Without one, nobody resumes it.
        this.drawdownLatched = !known && (this.drawdownLatched || isPassed);
        this.countsOwnPeak ||= !known;
        rooms[key] = { room, latched: latched || this.drawdownLatched };
      }
    }
    return this.othersKnown(account, recorded).map((othersKnown) => ({ ...facts, ...rooms, othersKnown }));
  }

  /** A latch shows that the old limit was passed, and so any tighter one. It shows nothing about a looser one. */
  private roomFromRecord(key: LossKey, limit: string, { facts, terms }: Recorded): LossRoom | null {
    const [then, oldLimit] = [facts[key], terms.limits[LIMIT_KEYS[key]]];
    const isSameDay = key === "drawdown" || terms.limits.timezone === this.draft.limits.timezone;
    if (!then || oldLimit === undefined || !isSameDay || !sameJson(terms.accounts, this.draft.accounts)) return null;
    return { room: text(dec(then.room).plus(limit).minus(oldLimit)), latched: then.latched && dec(limit).lte(oldLimit) };
  }

  /** Reads that change nothing are not in the log, so only the verdicts of a group say whether they came in time. */
  private othersKnown(account: string, recorded: Recorded | null): boolean[] {
    const { accounts } = this.draft;
    if (accounts.length === 1) return [true];
    if (recorded?.facts.othersKnown === false) return includesAll(accounts, recorded.terms.accounts) ? [false] : [true, false];
    if (recorded && includesAll(recorded.terms.accounts, accounts)) return [true];
    return this.members.hasUnreadBesides(account) ? [true, false] : [true];
  }
}
