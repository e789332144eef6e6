import { SECOND_MS } from "@/lib/core/time";
import type { Fund } from "./fund";
import type { Group } from "./group";
import type { Member, SentOrder } from "./member";

const RETRY_MS = 30 * SECOND_MS;

const closesOnLoss = ({ terms }: Member): boolean => terms.mandate.onLoss === "close";
const isFlat = ({ positions }: Member["latest"]): boolean => Object.keys(positions).length === 0;

/** The closes that the gate makes itself, for a flatten or for `onLoss`. */
export class GateCloses {
  private readonly ids = new Set<string>();
  /** Those for whom `onLoss` may still be acting, and those for whom it must be, with the group that latched. */
  private readonly mayAct = new Set<Member>();
  private readonly mustAct = new Map<Member, Group>();
  /** By account and symbol: when it last had an order. */
  private readonly busyAtMs = new Map<string, number>();

  constructor(private readonly fund: Fund) {}

  mayBeClosingOnLoss(member: Member): boolean {
    return this.mayAct.has(member);
  }

  /** Call it before the member's record has the order. */
  checkSent(member: Member, { id, symbol, isEntry }: SentOrder): void {
    const { fund } = this;
    const other = member.latest.orders.find((each) => this.ids.has(each.id) && each.symbol === symbol && each.fate !== "missing");
    if (other)
      fund.fail("gate_closes", `the gate sent a second close of ${member.id}'s ${symbol}, while the first was ${other.fate}`);
    if (isEntry) fund.fail("gate_closes", `the gate's close of ${member.id}'s ${symbol} could open a position the other way`);
    this.ids.add(id);
  }

  /** `wasFlattening` is as the step began: a close takes no room, so it may be stored just after a resume. */
  checkCause(member: Member, { symbol }: SentOrder, wasFlattening: boolean): void {
    const isFlatten = wasFlattening || this.isFlattening(member);
    this.noteLatches();
    this.fund.count(`closes by the gate for ${isFlatten ? "a flatten" : "onLoss"}`);
    if (!isFlatten && !this.mayAct.has(member))
      this.fund.fail("gate_closes", `the gate closed ${member.id}'s ${symbol} without cause`);
  }

  /** Entries stay rejected until the account is flat or resumed, even past midnight. */
  checkEntry(member: Member): void {
    if (this.mustAct.has(member) && !member.views.some(isFlat))
      this.fund.fail("group_latch", `${member.id} sent an entry before onLoss had made it flat`);
  }

  isFlattening(member: Member): boolean {
    return this.fund.groupsOf(member).some(({ halt }) => halt === "flatten");
  }

  noteLatch(group: Group): void {
    for (const member of group.members.filter(closesOnLoss)) this.mustAct.set(member, group);
    this.noteLatches();
  }

  /** A resume ends it, and so may a new version of the group. */
  release(group: Group): void {
    for (const [member, cause] of this.mustAct) if (cause === group) this.mustAct.delete(member);
    this.noteLatches();
  }

  noteOrder({ id }: Member, symbol: string): void {
    this.busyAtMs.set(`${id} ${symbol}`, this.fund.nowMs);
  }

  /** After a background pass, no position that is to be closed has gone without an order for longer than the wait for a retry. */
  checkProgress(member: Member): void {
    const { id, step, latest } = member;
    if (step.results.length === 0 || !(this.isFlattening(member) || this.mustAct.has(member))) return;
    for (const symbol of Object.keys(latest.positions)) {
      if (this.fund.nowMs - (this.busyAtMs.get(`${id} ${symbol}`) ?? 0) > RETRY_MS)
        this.fund.fail("gate_closes", `a pass left ${id}'s ${symbol} open, with no close under way or just tried`);
    }
  }

  /** Call it before the checks that end a step. */
  follow(member: Member): void {
    for (const { orders } of member.views) for (const { symbol } of orders) this.noteOrder(member, symbol);
    if (member.views.some(isFlat)) this.mustAct.delete(member);
  }

  /** After a step in which no gate crashed. */
  noteStored(member: Member): void {
    if (member.step.readFrom >= 0 && member.viewsSinceRead.every((view) => isFlat(view) && view.orders.length === 0))
      this.mayAct.delete(member);
    this.noteLatches();
  }

  private noteLatches(): void {
    for (const { latches, members } of this.fund.groups.values())
      if (latches.length > 0) for (const member of members.filter(closesOnLoss)) this.mayAct.add(member);
  }
}
