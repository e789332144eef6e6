import { dec, max, text } from "../decimal";
import { sameJson } from "../json-patch";
import { mapValues } from "../records";
import { type AccountState, latchesOf, type Risk } from "../state/account-state";
import { type IsoTime, msOf, nextDayStart } from "../time";
import { equityIsKnown, equityOf, markOf } from "../world/figures";
import type { World } from "../world/world";
import type { Draft } from "./draft";

function riskAfterReading({ risk, mandate }: AccountState, equity: string, now: IsoTime): Risk {
  const sameDay = risk !== null && now < risk.dayEndsAt;
  return {
    equity,
    readAt: now,
    dayStartEquity: sameDay ? risk.dayStartEquity : (risk?.equity ?? equity),
    dayEndsAt: sameDay ? risk.dayEndsAt : nextDayStart(now, mandate.rules.timezone),
    peakEquity: text(max(dec(equity), dec(risk?.peakEquity ?? equity))),
  };
}

/**
 * Checks both loss limits on a reconciled world. A reading that only follows prices, and sets no new peak,
 * day or latch, is stored at most once per `intervalMs`, so that a ticking feed does not fill the log.
 */
export function checkLosses(draft: Draft, world: World, intervalMs: number): void {
  if (!equityIsKnown(world)) return;
  const { state, now } = draft;
  const { rules } = state.mandate;
  const before = state.risk;
  const risk = riskAfterReading(state, text(equityOf(world, rules)), now);
  const marks = mapValues(world.portfolio.positions, (_, symbol) => text(markOf(world, rules, symbol)));
  const latches = latchesOf(state, now);
  const breaches = [
    {
      code: "daily_loss",
      from: risk.dayStartEquity,
      limit: rules.maxDailyLoss,
      latched: latches.dailyLoss,
      until: risk.dayEndsAt,
    },
    { code: "drawdown", from: risk.peakEquity, limit: rules.maxDrawdown, latched: latches.drawdown, until: null },
  ] as const;
  const fresh = breaches.flatMap(({ code, from, limit, latched, until }) => {
    const loss = dec(from).minus(risk.equity);
    return limit !== undefined && !latched && loss.gt(limit) ? [{ code, loss: text(loss), limit, until }] : [];
  });

  const moved = before?.equity !== risk.equity || !sameJson(marks, state.marks);
  const matters =
    before === null ||
    fresh.length > 0 ||
    draft.events.length > 0 ||
    before.peakEquity !== risk.peakEquity ||
    before.dayEndsAt !== risk.dayEndsAt ||
    msOf(now) - msOf(before.readAt) >= intervalMs;
  if (moved && matters) draft.emit("equity.read", { risk, marks });
  for (const latch of fresh) draft.emit("limit.latched", latch);
}
