import { type Decimal, type DecimalText, dec, rounded, sum, text } from "../decimal";
import type { NewEvent } from "../events/events";
import { value } from "../instruments/value";
import { sameJson } from "../json-patch";
import { recordOf } from "../records";
import { type AccountState, latchesByClock } from "../state/account-state";
import { isFlat } from "../state/closing";
import { resultAt } from "../state/earnings";
import { entriesBehindBy, entryPricesIn } from "../state/entry-prices";
import { checkReading, endOfDay, nearsLossLimit, riskAfterReading } from "../state/loss-baselines";
import { type IsoTime, msOf } from "../time";
import { contractOf, equityIsKnown, equityOf, exposureBySide, markOf, positionOf } from "../world/figures";
import { marginIn } from "../world/margin";
import type { World } from "../world/world";
import { beginLossCloses } from "./closing";
import type { Draft } from "./draft";

/** When the trading day that `now` lies in ends. */
export const dayEndOf = ({ risk, mandate }: AccountState, now: IsoTime): IsoTime => endOfDay(risk, mandate.rules.timezone, now);

/** Shares of equity. A call ends well below where it begins, so that a price which hovers there makes only one. */
const MARGIN_CALLED_ABOVE = "0.5";
const MARGIN_EASED_AT = "0.4";

function checkMargin(draft: Draft, world: World): void {
  const margin = marginIn(world, draft.state.mandate.rules);
  if (!margin) return;
  const { equity, maintenance } = margin;
  const isCalled = draft.state.marginCalledAt !== undefined;
  const isShort = maintenance.gt(0) && maintenance.gt(equity.times(isCalled ? MARGIN_EASED_AT : MARGIN_CALLED_ABOVE));
  if (isShort === isCalled) return;
  draft.emit(isShort ? "margin.called" : "margin.eased", { equity: rounded(equity, 8), maintenance: rounded(maintenance, 8) });
}

/** A share of equity. */
const MARK_STORED_BEYOND = "0.01";

/** The stored mark is what a position stands at once its quote is lost, and leverage multiplies whatever it is behind by. */
function marksAreBehind(
  state: AccountState,
  world: World,
  marks: AccountState["marks"],
  equity: DecimalText,
  groupTolerance?: Decimal,
): boolean {
  if (world.venue.leverage === undefined && !groupTolerance) return false;
  const behind = Object.entries(marks).map(([symbol, mark]) =>
    value(contractOf(world, symbol), positionOf(world, symbol), dec(mark).minus(state.marks[symbol] ?? 0)).abs(),
  );
  if (groupTolerance?.lt(sum(behind).plus(entriesBehindBy(state, world)))) return true;
  return world.venue.leverage !== undefined && behind.some((each) => each.gt(dec(equity).abs().times(MARK_STORED_BEYOND)));
}

/** A transfer moves the last reading with it, so equity seems not to have changed, though the stored reading is behind. */
const movesBaselines = ({ type, body }: NewEvent): boolean =>
  type === "cash.moved"
    ? body.move.kind === "transfer" && !body.history
    : type === "cash.rebooked" || type === "cash.counted_twice" || type === "cash.caught_up";

/**
 * Checks both loss limits on a reconciled world. A reading that only follows prices a little way, and sets no new peak,
 * day or latch, and brings no limit near, is stored at most once per `intervalMs`, so that a ticking feed
 * does not fill the log.
 */
export function checkLosses(draft: Draft, world: World, intervalMs: number, groupTolerance?: Decimal): void {
  if (!equityIsKnown(world)) return;
  checkMargin(draft, world);
  const { state, now } = draft;
  const { rules } = state.mandate;
  const before = state.risk;
  const reading = riskAfterReading(before, rules.timezone, text(equityOf(world, rules)), now);
  const { risk, fresh, reopened, certain } = checkReading(state, rules, latchesByClock(state, now), reading);
  const { positions } = world.portfolio;
  const marks = recordOf(Object.keys(positions), (symbol) =>
    positions[symbol]?.atCost ? undefined : text(markOf(world, rules, symbol)),
  );
  const exposure = exposureBySide(world, rules);
  const entryPrices = entryPricesIn(state, world);

  const { liquidationPrices } = world.portfolio;
  const moved =
    before?.equity !== risk.equity ||
    !sameJson(marks, state.marks) ||
    !sameJson(exposure, state.exposure ?? null) ||
    !sameJson(entryPrices ?? {}, state.entryPrices ?? {}) ||
    !sameJson(liquidationPrices ?? {}, state.liquidationPrices ?? {});
  const matters =
    before === null ||
    fresh.length > 0 ||
    draft.events.length > 0 ||
    before.peakEquity !== risk.peakEquity ||
    before.dayEndsAt !== risk.dayEndsAt ||
    Math.abs(msOf(now) - msOf(before.readAt)) >= intervalMs ||
    nearsLossLimit(rules, latchesByClock(state, now), before, risk) ||
    marksAreBehind(state, world, marks, risk.equity, groupTolerance);
  const neededForCash =
    draft.events.some(movesBaselines) ||
    !sameJson(before?.overruns ?? {}, risk.overruns ?? {}) ||
    state.unexplained?.some(({ highSince }) => highSince === null);
  // A reading of format 1 has no exposure, and an idle account would keep that of every sum it is in unknown.
  const lacksExposure = state.exposure === undefined;
  if ((moved && matters) || neededForCash || lacksExposure)
    draft.emit("equity.read", { risk, marks, liquidationPrices, exposure, entryPrices, result: resultAt(state, risk.equity) });
  for (const { code, loss, limit, until } of fresh) draft.emit("limit.latched", { code, loss: text(loss), limit, until });
  for (const { code } of reopened) draft.emit("limit.reopened", { code });
  if (certain.length > 0 && !isFlat(draft.state)) beginLossCloses(draft, certain);
}
