import type { Judged } from "@/lib/core/events/events";
import { signOf } from "../../model/truth";
import { exceeds, spanOf, sumOf } from "../model/range";
import { type Action, worthOf } from "../model/script";
import { type Placed, storedBy } from "./entries";
import { capsOn, exposureIn, priceOf, reducibleIn } from "./exposure";
import type { Fund } from "./fund";
import type { Group, LossCode } from "./group";
import type { Member } from "./member";

interface Refused {
  fund: Fund;
  member: Member;
  action: Action;
  /** The least quantity that the verdict says does not fit. */
  qty: number;
  /** The orders of the same step that the log has before the verdict. */
  earlier: readonly Placed[];
}

function mayLackRoom(code: string, group: Group, { fund, member, action, qty, earlier }: Refused): boolean {
  const { symbol = "", limitPrice } = action;
  const sign = signOf(action.side);
  const cap = capsOn(group.limits, symbol, sign).find((each) => each.code === code);
  if (!cap) return false;
  const shares = group.members.map((each) => {
    const views = each === member ? each.viewsSinceRead : each.views;
    return spanOf(views.map((view) => exposureIn(view, cap.counts, storedBy(each, earlier))));
  });
  const asked = worthOf(symbol, qty, priceOf({ sign, limitPrice }, fund.touchOf(symbol, sign)));
  return exceeds(sumOf(shares).high + fund.slack + asked, cap.limit);
}

function mayHaveLost(code: LossCode, group: Group): boolean {
  const limit = group.limitOf(code);
  return group.isLatched(code) || (limit !== undefined && exceeds(group.lossAt(code, group.resultIfRead([])).high, limit));
}

/** For each code by which a group stops an entry, whether this group may have had cause. */
const CAUSES: Record<string, (group: Group, refused: Refused) => boolean> = {
  halted: ({ halt }) => halt !== null,
  group_unavailable: (group, { member }) => group.mayLackReadBeside(member),
  group_daily_loss: (group) => mayHaveLost("daily_loss", group),
  group_drawdown: (group) => mayHaveLost("drawdown", group),
  group_gross_exposure: (group, refused) => mayLackRoom("group_gross_exposure", group, refused),
  group_asset_exposure: (group, refused) => mayLackRoom("group_asset_exposure", group, refused),
};

function isSurelyAnExit({ member, action: { type, symbol = "", side, qty = 0 }, earlier }: Refused): boolean {
  if (type !== "order") return true;
  const stored = storedBy(member, earlier);
  return (
    member.step.readFrom >= 0 && member.viewsSinceRead.every((view) => qty <= reducibleIn(view, symbol, signOf(side), stored).low)
  );
}

/** A group stops no exit, and an entry only with cause. `excused` are codes whose cause an operator has ended in this step. */
export function checkVerdict(
  fund: Fund,
  member: Member,
  action: Action,
  { verdict, checks, plan }: Judged,
  earlier: readonly Placed[],
  excused: Set<string>,
): void {
  const refused = { fund, member, action, earlier, qty: action.qty ?? 0 };
  const codes = checks.filter(({ passed, code }) => !passed && code in CAUSES).map(({ code }) => code);
  const groups = fund.groupsOf(member);
  if (isSurelyAnExit(refused)) {
    if (codes.length > 0) fund.fail("way_out", `${member.id}'s exit from ${action.symbol} failed ${codes.join(" and ")}`);
    if (plan && groups.some(({ halt, latches }) => halt || latches.length > 0)) fund.count("exits under a halt or latch");
    return;
  }
  for (const code of codes) {
    fund.count(`entries stopped by ${code}`);
    if (!excused.has(code) && !groups.some((group) => CAUSES[code]?.(group, refused)))
      fund.fail("room_is_given", `${member.id}'s ${action.side} of ${action.qty} ${action.symbol} failed ${code} without cause`);
  }
  const isCutForRoom = verdict === "resized" && plan && checks.every(({ passed, code }) => passed || code.startsWith("group_"));
  if (!isCutForRoom || codes.length === 0 || codes.some((code) => excused.has(code))) return;
  fund.count("entries cut to the room left");
  const oneMore = { ...refused, qty: Number(plan.terms.qty) + 1 };
  if (!groups.some((group) => codes.some((code) => mayLackRoom(code, group, oneMore))))
    fund.fail(
      "room_is_given",
      `${member.id}'s order in ${action.symbol} was cut to ${plan.terms.qty}, and more would have fitted`,
    );
}
