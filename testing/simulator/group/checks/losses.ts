import type { GroupBook } from "@/lib/core/state/group-state";
import { exceeds, isWithin, shown } from "../model/range";
import type { Fund } from "./fund";
import { type Group, LOSS_CODES, type LossCode } from "./group";

/** Only when: a latch needs a loss past the limit, on a sum that was confirmed. */
export function checkLatch(fund: Fund, group: Group, code: LossCode): void {
  const [result, limit] = [group.confirmedResult, group.limitOf(code)];
  const loss = result && group.lossAt(code, result);
  if (!loss) fund.fail("group_latch", `${group.name} latched on ${code} without reading all who have positions or orders`);
  else if (limit === undefined || !exceeds(loss.high, limit))
    fund.fail("group_latch", `${group.name} latched on a ${code} of ${shown(loss)}, with a limit of ${limit}`);
  fund.count(`latches on ${code}`);
  group.latch(code);
}

/** When: a background pass leaves no limit passed without its latch. */
export function checkLatchesAfterPass(fund: Fund, group: Group): void {
  for (const code of LOSS_CODES) {
    const [loss, limit] = [group.lossAt(code, group.resultIfRead(group.members)), group.limitOf(code)];
    if (limit !== undefined && exceeds(loss.low, limit) && !group.isLatched(code))
      fund.fail("group_latch", `a pass left ${group.name} unlatched at a ${code} of ${shown(loss)}, with a limit of ${limit}`);
  }
}

/** A wrong baseline shows here long before it sets or misses a latch. */
export function checkReading(fund: Fund, group: Group, { risk }: GroupBook): void {
  const from = { daily_loss: risk.dayStartEquity, drawdown: risk.peakEquity };
  for (const code of LOSS_CODES) {
    const [stored, loss] = [Number(from[code]) - Number(risk.equity), group.lossAt(code, group.resultIfRead([]))];
    if (!isWithin(stored, loss))
      fund.fail("figures_right", `${group.name} stored a ${code} of ${stored.toFixed(2)}, and the venue showed ${shown(loss)}`);
  }
  fund.count("group readings checked");
}
