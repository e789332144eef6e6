import type { DecimalText } from "../decimal";
import type { GroupLimits } from "../rules/group-limits";
import type { IsoTime } from "../time";
import type { Exposure } from "../world/world";
import type { Halt, Latches, Risk } from "./account-state";
import type { UnexplainedCash } from "./unexplained-cash";

/** A member's unexplained change of cash, as the group's loss limits count it. */
export interface MemberCash extends UnexplainedCash {
  account: string;
  /** Its id in the member's own state. */
  changeId: number;
}

/** The group's last reading: an account's baselines, kept for the sum of the members' equity. */
export interface GroupBook {
  risk: Risk;
  /** The sum of the members' `earned` then. Any other change of their equity since is a transfer. */
  earned: DecimalText;
  /** What the group has made since it began, net of transfers, joining and leaving. */
  result: DecimalText;
  /** Of the positions and open entries. */
  exposure: Exposure;
  /** The same, of each asset that has a limit and is held. */
  assets?: Record<string, Exposure>;
  unexplained: MemberCash[];
}

/** A fold of the group's own events. Its size does not grow with the number of members. */
export interface GroupState {
  name: string;
  /** The `seq` of its latest event. A change to the group, and a member's entry, is guarded by it. */
  revision: number;
  /** Of the members and limits. */
  version: number;
  limits: GroupLimits;
  size: number;
  /** What its figures are shown in: the members' currency, or the first of theirs in `par`. */
  currency: string;
  halt: Halt | null;
  book: GroupBook;
  dailyLossUntil: IsoTime | null;
  drawdownLatched: boolean;
  /** The `seq` at which a latch was last known to be more than unexplained cash. A resume clears it. */
  certainLossSeq: number | null;
}

/** What a group asks of each member. The member's own log holds it, so it has no figure, and no note that could name one. */
export interface GroupStanding extends Pick<GroupState, "dailyLossUntil" | "drawdownLatched" | "certainLossSeq"> {
  halt: Omit<Halt, "note"> | null;
}

/** As for an account, removing a limit opens its latch, and raising it does not. */
export function standingOf({ halt, limits, dailyLossUntil, drawdownLatched, certainLossSeq }: GroupState): GroupStanding {
  return {
    halt: halt && { level: halt.level, by: halt.by, at: halt.at },
    dailyLossUntil: limits.maxDailyLoss === undefined ? null : dailyLossUntil,
    drawdownLatched: limits.maxDrawdown !== undefined && drawdownLatched,
    certainLossSeq,
  };
}

export const latchesIn = ({ dailyLossUntil, drawdownLatched }: GroupStanding, now: IsoTime): Latches => ({
  dailyLoss: dailyLossUntil !== null && now < dailyLossUntil,
  drawdown: drawdownLatched,
});

/** What an entry's commit must find of one group: the same revision, and totals of at most these, before the entry is added. */
export interface GroupClaim {
  group: string;
  revision: number;
  gross?: DecimalText;
  asset?: { name: string; side: keyof Exposure; most: DecimalText };
}
