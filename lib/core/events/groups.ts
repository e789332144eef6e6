import type { DecimalText } from "../decimal";
import type { GroupLimits } from "../rules/group-limits";
import type { GroupBook } from "../state/group-state";
import type { LatchCode } from "../state/unexplained-cash";
import type { IsoTime } from "../time";
import type { HaltLevel } from "../world/world";

/** A group's own events. They belong to no account, so a member's export holds none of them. */
export interface GroupEvents {
  /** The whole of a version. `book` is the reading from which these members count. */
  "group.set": {
    group: string;
    version: number;
    accounts: string[];
    limits: GroupLimits;
    currency: string;
    book: GroupBook;
    cashSeen: CashSeen;
    by: string;
    note?: string;
  };
  "group.halted": { group: string; level: HaltLevel; by: string; note?: string };
  /** It lifts the halt and the drawdown latch. `book` is set when the peak was reset with that latch. */
  "group.resumed": { group: string; by: string; note?: string; book?: GroupBook };
  /** `cashSeen` is set when it has changed. With `certainLoss`, a latch is newly known to be more than unexplained cash. */
  "group.read": { group: string; book: GroupBook; cashSeen?: CashSeen; certainLoss?: true };
  "group.latched": { group: string; code: LatchCode; loss: DecimalText; limit: DecimalText; until: IsoTime | null };
  /** The latch would not have been set without a fall of cash that has turned out to be no loss. */
  "group.reopened": { group: string; code: LatchCode };
  /** The clock was set back, and the day's latch now ends at the next midnight. */
  "group.redated": { group: string; dailyLossUntil: IsoTime };
}

/** For each member that has had unexplained cash: the id of the latest change or rebooking that the group's book holds. */
export type CashSeen = Record<string, number>;
