import { exactly, exceeds, minus, type Range, shown, spanOf, sumOf } from "../model/range";
import { worthOf } from "../model/script";
import { capsOn, exposureIn, priceOf, reducibleIn } from "./exposure";
import type { Fund } from "./fund";
import { type Group, LOSS_CODES } from "./group";
import type { Member, SentOrder, View } from "./member";

export interface Placed {
  member: Member;
  order: SentOrder;
}

export const storedBy = (member: Member, placed: readonly Placed[]): SentOrder[] =>
  placed.filter((each) => each.member === member).map(({ order }) => order);

function checkRoom(fund: Fund, group: Group, { member, order }: Placed, sentAtTick: number, earlier: readonly Placed[]): void {
  const { symbol, sign, qty, touch } = order;
  for (const { code, limit, counts } of capsOn(group.limits, symbol, sign)) {
    const shares = group.members.map((each): Range => {
      const stored = storedBy(each, earlier);
      const share = (view: View): Range => {
        const held = exposureIn(view, counts, stored);
        if (each !== member) return held;
        const opening = Math.max(0, qty - reducibleIn(view, symbol, sign, stored).high);
        return sumOf([held, exactly(worthOf(symbol, opening, priceOf(order, touch)))]);
      };
      return spanOf((each === member ? each.viewsSinceRead : each.views).filter(({ tick }) => tick < sentAtTick).map(share));
    });
    const total = sumOf(shares);
    if (exceeds(total.low - fund.slack, limit))
      fund.fail(
        "within_group_limits",
        `${member.id}'s ${qty} ${symbol} took ${group.name} to ${shown(total)}, past its ${code} of ${limit}`,
      );
    if (minus(exactly(limit), total).low < worthOf(symbol, 1, touch)) fund.count(`entries that took the last of ${code}`);
  }
}

/** `earlier` are the orders of the same step that the log has before this one. */
export function checkEntry(fund: Fund, entry: Placed, sentAtTick: number, earlier: readonly Placed[]): void {
  const { member, order } = entry;
  const what = `${member.id} sent an entry in ${order.symbol}`;
  const groups = fund.groupsOf(member);
  fund.count("entries sent");
  if (groups.length > 1) fund.count("entries sent in two groups");
  if (member.step.readFrom < 0) fund.fail("unknown_is_not_zero", `${what} without a whole read of its own`);
  for (const group of groups) {
    if (group.halt) fund.fail("group_halt", `${what} under the ${group.halt} halt of ${group.name}`);
    for (const { id } of group.unreadBeside(member)) fund.fail("unknown_is_not_zero", `${what}, with ${id} unread for too long`);
    for (const code of LOSS_CODES) {
      const loss = group.lossAt(code, group.resultIfRead([member]));
      if (group.isLatched(code)) fund.fail("group_latch", `${what} under the ${code} latch of ${group.name}`);
      if (exceeds(loss.low, group.limitOf(code) ?? Number.POSITIVE_INFINITY))
        fund.fail("group_latch", `${what}, with the ${code} of ${group.name} at ${shown(loss)}`);
    }
    checkRoom(fund, group, entry, sentAtTick, earlier);
  }
}
