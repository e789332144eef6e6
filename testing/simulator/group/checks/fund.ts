import { START, START_MID } from "../../model/script";
import { HIGHEST_EXPOSURE_LIMIT, type Invariant, type Opening, type Quote, type Violation } from "../model/script";
import type { Group } from "./group";
import { Member } from "./member";

/** Under a server's settings, the members' stored marks may together be a thousandth of a limit behind their latest reads. */
const MARKS_BEHIND_BY = HIGHEST_EXPOSURE_LIMIT / 1000;

/** All that the checker knows. */
export class Fund {
  readonly members: Map<string, Member>;
  readonly groups = new Map<string, Group>();
  readonly quotes: Record<string, Quote> = {};
  readonly violations: Violation[] = [];
  /** How often each path of interest was taken. */
  readonly reached: Record<string, number> = {};
  readonly slack: number;
  nowMs = Date.parse(START);
  private ticks = 0;

  constructor(readonly opening: Opening) {
    const accounts = Object.entries(opening.accounts);
    this.members = new Map(accounts.map(([id, terms]) => [id, new Member(id, terms, () => this.nextTick())]));
    this.slack = opening.equityIntervalMs > 0 ? MARKS_BEHIND_BY : 0;
  }

  nextTick(): number {
    return ++this.ticks;
  }

  member(id: string): Member {
    const member = this.members.get(id);
    if (!member) throw new Error(`The simulation has no account ${id}.`);
    return member;
  }

  groupsOf(member: Member): Group[] {
    return [...this.groups.values()].filter(({ members }) => members.includes(member));
  }

  /** The price at which a market order with this sign would trade. */
  touchOf(symbol: string, sign: number): number {
    return this.quotes[symbol]?.[sign > 0 ? "ask" : "bid"] ?? START_MID;
  }

  fail(invariant: Invariant, detail: string): void {
    this.violations.push({ invariant, detail });
  }

  count(path: string): void {
    this.reached[path] = (this.reached[path] ?? 0) + 1;
  }
}
