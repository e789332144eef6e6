import type { DecimalText } from "@/lib/core/decimal";
import type { EvidenceLevel } from "@/lib/core/names";
import type { IsoTime } from "@/lib/core/time";

/** The last is the sum of the viewer's accounts of that level and currency. */
export type CurveScope = { account: string } | { group: string } | { evidence: EvidenceLevel; currency: string };

/** `from` is inside and `to` is not. */
export interface Period {
  from?: IsoTime;
  to?: IsoTime;
}

export type CurveParams = CurveScope & Period;

/** Its figures stand until the next point. */
export interface CurvePoint {
  at: IsoTime;
  equity: DecimalText;
  /** Since the period began, net of transfers and of accounts that were opened, joined or left. */
  result: DecimalText;
  /** Positions and open entries. Null where it is not known, since a reading of format 1 has none. */
  long: DecimalText | null;
  short: DecimalText | null;
}

export interface Curve {
  currency: string;
  /** Only a group can have several: those of its present members. */
  evidence: EvidenceLevel[];
  /** Oldest first. It begins with `carried`, if there is one, and its last point is how the period ended. */
  points: CurvePoint[];
  /** The last reading before the period, dated at the period's start. */
  carried: CurvePoint | null;
  /** Of the whole period. Null if nothing had been read by its end. */
  result: DecimalText | null;
  /** The points with the lowest and highest equity and result, and the highest known long plus short. */
  extremes: Record<"lowEquity" | "highEquity" | "lowResult" | "highResult" | "highGross", CurvePoint | null>;
  /** A sum of too many readings to add up one by one. Every point is true, but a low or high may lie between two. */
  isSampled: boolean;
  /** How many accounts of the scope had never been read by the period's end, and so are in no figure. */
  unreadAccounts: number;
  /** Set if the group's curve begins only then, because until then it had a member that the viewer lacks. */
  hiddenBefore: IsoTime | null;
}
