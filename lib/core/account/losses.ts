import { type Decimal, type DecimalText, dec, max, rounded, text } from "../decimal";
import { value } from "../instruments/value";
import { sameJson } from "../json-patch";
import { recordOf } from "../records";
import { allowedLoss, type LossTerms, lossTermsOf, withdrawalToExcuse } from "../rules/loss-limits";
import { type AccountState, latchesOf, type Risk } from "../state/account-state";
import { fallsAmong, type LatchCode, type Overrun, totalOf } from "../state/unexplained-cash";
import { type IsoTime, msOf, nextDayStart } from "../time";
import { contractOf, equityIsKnown, equityOf, markOf, positionOf } from "../world/figures";
import { marginIn } from "../world/margin";
import type { World } from "../world/world";
import type { Draft } from "./draft";

/** When the trading day that `now` lies in ends. */
export const dayEndOf = ({ risk, mandate }: AccountState, now: IsoTime): IsoTime =>
  risk !== null && now < risk.dayEndsAt ? risk.dayEndsAt : nextDayStart(now, mandate.rules.timezone);

function riskAfterReading(state: AccountState, equity: string, now: IsoTime): Risk {
  const { risk } = state;
  return {
    equity,
    readAt: now,
    dayStartEquity: risk !== null && now < risk.dayEndsAt ? risk.dayStartEquity : (risk?.equity ?? equity),
    dayEndsAt: dayEndOf(state, now),
    peakEquity: text(max(dec(equity), dec(risk?.peakEquity ?? equity))),
  };
}

interface LossLimit {
  code: LatchCode;
  terms: LossTerms;
  /** The equity that the loss counts from. */
  from: DecimalText;
  limit: DecimalText;
  loss: Decimal;
  latched: boolean;
  until: IsoTime | null;
}

function lossLimitsOf(state: AccountState, risk: Risk, now: IsoTime): LossLimit[] {
  const latches = latchesOf(state, now);
  const limits = [
    { code: "daily_loss", from: risk.dayStartEquity, latched: latches.dailyLoss, until: risk.dayEndsAt },
    { code: "drawdown", from: risk.peakEquity, latched: latches.drawdown, until: null },
  ] as const;
  return limits.flatMap((each) => {
    const terms = lossTermsOf(state.mandate.rules, each.code);
    const limit = allowedLoss(terms, each.from);
    return limit === null ? [] : { ...each, terms, limit: text(limit), loss: dec(each.from).minus(risk.equity) };
  });
}

/** With more than this, a latch stays shut whatever is explained. */
const MAX_OVERRUNS = 200;

/** The readings that hold a latch shut, while unexplained falls alone could account for each. Undefined once one stands without them. */
function overrunsOf(
  state: AccountState,
  risk: Risk,
  { code, terms, from, limit, loss, latched }: LossLimit,
): Overrun[] | undefined {
  const earlier = latched ? state.risk?.overruns?.[code] : loss.gt(limit) ? [] : undefined;
  if (!earlier || loss.lte(limit)) return earlier;

  const falls = fallsAmong(state.unexplained).filter(({ dayEndsAt }) => code === "drawdown" || dayEndsAt === risk.dayEndsAt);
  const upTo = falls.at(-1)?.id ?? 0;
  // Without a fall, the highest reading since it might have been the peak.
  const sinceFalls = falls.map(({ id, highSince }) => ({ after: id, from: highSince ?? risk.equity }));
  const found = [{ after: 0, from }, ...(code === "drawdown" ? sinceFalls : [])]
    .map((each): Overrun => ({ after: each.after, upTo, amount: text(withdrawalToExcuse(terms, each.from, risk.equity)) }))
    .filter(({ amount }) => dec(amount).gt(0));
  const standsAlone = ({ after, amount }: Overrun): boolean =>
    totalOf(falls.filter(({ id }) => id > after))
      .abs()
      .lt(amount);
  if (found.some(standsAlone)) return undefined;

  const worst = new Map<string, Overrun>();
  for (const each of [...earlier, ...found]) {
    const key = `${each.after} ${each.upTo}`;
    if (dec(each.amount).gt(worst.get(key)?.amount ?? 0)) worst.set(key, each);
  }
  return worst.size > MAX_OVERRUNS ? undefined : [...worst.values()];
}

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
  { marks: stored }: AccountState,
  world: World,
  marks: AccountState["marks"],
  equity: DecimalText,
): boolean {
  if (world.venue.leverage === undefined) return false;
  return Object.entries(marks).some(([symbol, mark]) => {
    const behind = value(contractOf(world, symbol), positionOf(world, symbol), dec(mark).minus(stored[symbol] ?? 0));
    return behind.abs().gt(dec(equity).abs().times(MARK_STORED_BEYOND));
  });
}

/**
 * Checks both loss limits on a reconciled world. A reading that only follows prices a little way, and sets no new peak,
 * day or latch, is stored at most once per `intervalMs`, so that a ticking feed does not fill the log.
 */
export function checkLosses(draft: Draft, world: World, intervalMs: number): void {
  if (!equityIsKnown(world)) return;
  checkMargin(draft, world);
  const { state, now } = draft;
  const { rules } = state.mandate;
  const before = state.risk;
  const risk = riskAfterReading(state, text(equityOf(world, rules)), now);
  const { positions } = world.portfolio;
  const marks = recordOf(Object.keys(positions), (symbol) =>
    positions[symbol]?.atCost ? undefined : text(markOf(world, rules, symbol)),
  );
  const limits = lossLimitsOf(state, risk, now).map((limit) => ({ ...limit, overruns: overrunsOf(state, risk, limit) }));
  const fresh = limits.filter(({ latched, loss, limit }) => !latched && loss.gt(limit));
  const reopened = limits.filter(({ overruns }) => overruns?.length === 0);
  const inDoubt = limits.filter(({ overruns }) => overruns?.length);
  if (inDoubt.length > 0) risk.overruns = Object.fromEntries(inDoubt.map(({ code, overruns }) => [code, overruns]));

  const { liquidationPrices } = world.portfolio;
  const moved =
    before?.equity !== risk.equity ||
    !sameJson(marks, state.marks) ||
    !sameJson(liquidationPrices ?? {}, state.liquidationPrices ?? {});
  const matters =
    before === null ||
    fresh.length > 0 ||
    draft.events.length > 0 ||
    before.peakEquity !== risk.peakEquity ||
    before.dayEndsAt !== risk.dayEndsAt ||
    Math.abs(msOf(now) - msOf(before.readAt)) >= intervalMs ||
    marksAreBehind(state, world, marks, risk.equity);
  const neededForCash =
    !sameJson(before?.overruns ?? {}, risk.overruns ?? {}) || state.unexplained?.some(({ highSince }) => highSince === null);
  if ((moved && matters) || neededForCash) draft.emit("equity.read", { risk, marks, liquidationPrices });
  for (const { code, loss, limit, until } of fresh) draft.emit("limit.latched", { code, loss: text(loss), limit, until });
  for (const { code } of reopened) draft.emit("limit.reopened", { code });
}
