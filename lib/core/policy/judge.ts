import { type ActionOf, type OrderAction, signOf } from "../action";
import { type Decimal, dec, floorToStep, min, text } from "../decimal";
import { multiplierOf, value } from "../instruments/value";
import { mayCross } from "../order";
import type { JudgedState, SizedEntry } from "../rules/rule";
import {
  type Check,
  type Judgement,
  type OrderTerms,
  type PlannedOrder,
  POLICY_VERSION,
  POLICY_VERSIONS,
  type PolicyInput,
} from "../rules/types";
import type { Verdict } from "../verdict";
import {
  availableOf,
  contractOf,
  equityOf,
  exposureOf,
  grossExposureOf,
  isReconciled,
  positionOf,
  reducibleQty,
  stepOf,
} from "../world/figures";
import { closablePosition, exitSideOf, fitsBesideOtherExits, legsOf, priceOf, qtyOf, sizeStepOf } from "../world/orders";
import { valuationPrice } from "../world/quotes";
import { actionOnTick, pricesMovedToTick } from "../world/ticks";
import type { World } from "../world/world";
import { allPassed, checksAt, failedCodes, largestSize, sizeChecks, sizeLimits } from "./checks";
import { healthOf } from "./health";

/** The stored step that an exit starts at, if the gate must clear its way. */
function firstStepOf(world: World, terms: OrderTerms): Pick<PlannedOrder, "firstStep"> {
  if (world.venue.reduceOnly) return {};
  const orders = world.venue.orders.filter(({ symbol }) => symbol === terms.symbol);
  const alone = orders.length === 0 && legsOf(world, terms.symbol).length === 0;
  const stillFilling = orders.some(({ status, side }) => status === "partially_filled" && side !== terms.side);
  const crossed = world.venue.refusesCrossing && orders.some((order) => order.status !== "unknown" && mayCross(terms, order));
  const isClear = alone || (!stillFilling && !crossed && fitsBesideOtherExits(world, terms));
  // The way may look clear because a stop filled in the middle of this read. Where no read can tell, the way out stays open.
  if (isClear) return world.portfolio.readable ? { firstStep: "confirm" } : {};
  return { firstStep: world.portfolio.readable && orders.length === 0 && !world.venue.rationed ? "cancel_legs" : "wait" };
}

function multiplierIn(world: World, symbol: string): Pick<PlannedOrder, "multiplier"> {
  const multiplier = multiplierOf(contractOf(world, symbol));
  return multiplier ? { multiplier } : {};
}

function planOrder({ now, mandate }: PolicyInput, order: OrderAction, askedQty: Decimal, qty: Decimal): PlannedOrder {
  const { symbol, side, limitPrice, stopLoss, takeProfit, timeInForce } = order;
  const exits = qty.lte(reducibleQty(now, symbol, side));
  const price = priceOf(now, order);
  // An exit opens nothing, so there is nothing for legs to protect.
  const legs = exits ? {} : { stopLoss, takeProfit };
  const reduceOnly = exits || (side === "sell" && !mandate.allowShort);
  const terms = { symbol, side, qty: text(qty), limitPrice, timeInForce, ...legs, reduceOnly };
  const gateEndsDay = now.venue.linkedLegs && timeInForce === "day" && Boolean(legs.stopLoss ?? legs.takeProfit);
  return {
    terms,
    ...(exits && firstStepOf(now, terms)),
    ...(now.venue.noDayOrders ? timeInForce === "day" && { endsAtMidnight: true } : gateEndsDay && { gateEndsDay }),
    role: exits ? "exit" : "entry",
    price: price && text(price),
    ...multiplierIn(now, symbol),
    askedQty: text(askedQty),
  };
}

/** For a close of a position that only the venue's view shows. It goes at once only where it cannot open the other way. */
function stepsOnView(
  { now, policyVersion }: PolicyInput,
  symbol: string,
): Pick<PlannedOrder, "firstStep" | "sizedOnView"> | null {
  const shown = now.portfolio.shown?.[symbol];
  if (now.venue.reduceOnly) return !shown ? null : shown.doubted ? { firstStep: "await_position" } : { sizedOnView: true };
  const isFlat = positionOf(now, symbol).abs().lt(stepOf(now, symbol));
  return shown || (policyVersion >= 2 && isFlat) ? { firstStep: "await_position" } : null;
}

function planClose(input: PolicyInput, { symbol, qty: wanted }: ActionOf<"close">): PlannedOrder {
  const { now: world } = input;
  const position = closablePosition(world, symbol);
  const side = exitSideOf(position);
  const qty = text(floorToStep(wanted === undefined ? position.abs() : min(dec(wanted), position.abs()), stepOf(world, symbol)));
  const price = valuationPrice(side, null, world.market.quotes[symbol]);
  const terms = { symbol, side, qty, reduceOnly: true };
  return {
    terms,
    role: "exit",
    price: price && text(price),
    ...multiplierIn(world, symbol),
    askedQty: qty,
    ...(stepsOnView(input, symbol) ?? firstStepOf(world, terms)),
  };
}

/** One row of the verdict table. The first row with a failed check gives the verdict. */
interface VerdictRow {
  verdict: Extract<Verdict, "rejected" | "abstained">;
  checks: Check[];
}

/** What can turn an action away, and what becomes of it if nothing does. */
interface VerdictTable {
  rows: VerdictRow[];
  /** Checks that cut an entry down or hold it, and do not turn it away. */
  qualifying?: Check[];
  otherwise: Verdict;
  plan?: PlannedOrder;
  /** What a resize left is an exit, to which no rule for entries applies. */
  leavesExit?: true;
  entry?: SizedEntry;
}

const rejects = (checks: Check[]): VerdictRow => ({ verdict: "rejected", checks });
const abstains = (checks: Check[]): VerdictRow => ({ verdict: "abstained", checks });

/** An entry needs known state when the model reasoned, and now. Each rule gives one check: the one that failed, if either did. */
function stateChecks({ seen, now, mandate, policyVersion }: PolicyInput, symbol: string): Check[] {
  const checksOf = (state: JudgedState): Check[] => [...checksAt("quote", state, symbol), ...checksAt("account", state)];
  const merged = new Map(checksOf({ world: now, mandate, policyVersion }).map((check) => [check.code, check]));
  for (const check of seen ? checksOf({ world: seen.world, mandate: seen.mandate, policyVersion }) : []) {
    if (!check.passed && merged.get(check.code)?.passed !== false) merged.set(check.code, { ...check, inSnapshot: true });
  }
  return [...merged.values()];
}

function wasReducing({ seen, policyVersion }: PolicyInput, order: OrderAction): boolean {
  const qty = seen && policyVersion >= 2 ? qtyOf(seen.world, order) : null;
  return !!seen && !!qty && qty.gt(0) && qty.lte(reducibleQty(seen.world, order.symbol, order.side));
}

function reducingRow(input: PolicyInput, { terms }: PlannedOrder): VerdictRow {
  return rejects([...checksAt("reduction", input, terms.symbol), ...checksAt("reducingOrder", input, terms)]);
}

function tableForSize(input: PolicyInput, order: OrderAction, askedQty: Decimal, price: Decimal): VerdictTable {
  const { now: world, mandate, policyVersion, past } = input;
  const { symbol, side } = order;
  const sizing = {
    world,
    mandate,
    policyVersion,
    symbol,
    side,
    unitValue: value(contractOf(world, symbol), 1, price),
    stopLoss: order.stopLoss,
    exposure: exposureOf(world, symbol, side),
    available: availableOf(world, mandate),
    equity: equityOf(world, mandate),
    grossExposure: grossExposureOf(world, mandate),
    past,
    wasReducing: wasReducing(input, order),
  };
  const limits = sizeLimits(sizing).filter(({ code }) => !input.notJudged.includes(code));
  const asAsked = sizeChecks(limits, askedQty);
  const wasCut = mandate.onBreach === "resize" && !allPassed(asAsked);
  const step = sizeStepOf(world, order);
  const qty = wasCut ? floorToStep(min(askedQty, largestSize(sizing, limits)), step) : askedQty;
  const plan = planOrder(input, order, askedQty, qty);
  // Nobody approved a smaller order, so at approval a resize is a rejection.
  const resizes = wasCut && qty.gte(step) && input.approvedQty === undefined;
  if (resizes && sizing.wasReducing && plan.role === "exit" && isReconciled(world)) {
    return { rows: [reducingRow(input, plan)], qualifying: asAsked, otherwise: "resized", plan, leavesExit: true };
  }

  const entry = { order, qty, price, step, wasCut };
  const asSized = checksAt("sizedEntry", input, entry);
  const holds = checksAt("hold", input, entry).filter(({ code }) => policyVersion < 2 || !input.notJudged.includes(code));
  return {
    rows: [rejects(resizes ? asSized : [...asAsked, ...asSized]), rejects(allPassed(holds) ? [] : checksAt("heldEntry", input))],
    qualifying: resizes ? [...asAsked, ...holds] : holds,
    otherwise: !allPassed(holds) ? "held" : resizes ? "resized" : "allowed",
    plan,
    entry,
  };
}

function tableForOrder(input: PolicyInput, order: OrderAction): VerdictTable {
  const { now } = input;
  const { symbol, side } = order;
  const qty = qtyOf(now, order, input.approvedQty);
  const withinPosition = qty?.lte(reducibleQty(now, symbol, side)) ?? false;

  if (qty?.gt(0) && withinPosition && isReconciled(now)) {
    const plan = planOrder(input, order, qty, qty);
    return { rows: [reducingRow(input, plan)], otherwise: "allowed", plan };
  }

  const passesThrough = qty !== null && !withinPosition && positionOf(now, symbol).times(signOf(side)).lt(0);
  const terms = [...checksAt("entry", input, order), ...(passesThrough ? checksAt("reduction", input, symbol) : [])];
  const state = [...stateChecks(input, symbol), ...checksAt("sending", input, order)];
  const price = priceOf(now, order);
  // Without a price the quote is missing, and the checks of state have already abstained.
  if (!qty || !price) return { rows: [rejects(terms), abstains(state)], otherwise: "abstained" };
  const sized = tableForSize(input, order, qty, price);
  if (sized.leavesExit) return sized;
  const ifFilled = sized.entry && allPassed(state) ? checksAt("filledEntry", input, sized.entry) : [];
  const withFill = terms.map((check) => (check.passed && ifFilled.find(({ code }) => code === check.code)) || check);
  return { ...sized, rows: [rejects(withFill), abstains(state), ...sized.rows] };
}

function tableForClose(input: PolicyInput, close: ActionOf<"close">): VerdictTable {
  const checks = checksAt("close", input, close);
  const reduction = allPassed(checks) ? checksAt("reduction", input, close.symbol) : [];
  return { rows: [rejects([...checks, ...reduction])], otherwise: "allowed", plan: planClose(input, close) };
}

/** Choosing not to trade is the model's act only if it had a world to choose in. */
function tableForNoTrade({ seen, policyVersion }: PolicyInput): VerdictTable {
  if (!seen) return { rows: [], otherwise: "no_trade" };
  const health = healthOf(seen.world, seen.mandate, policyVersion);
  const onlyQuotesWhileClosed = seen.world.venue.market === "closed" && health.accountIsKnown;
  const blind = health.status === "unavailable" && !onlyQuotesWhileClosed;
  const checks = blind
    ? health.checks.map((each) => (each.passed ? each : { ...each, inSnapshot: true }))
    : health.checks.filter(({ passed }) => passed);
  return { rows: [abstains(checks)], otherwise: "no_trade" };
}

function tableFor(input: PolicyInput): VerdictTable {
  const { action } = input;
  switch (action.type) {
    case "order":
      return tableForOrder(input, action);
    case "close":
      return tableForClose(input, action);
    case "set_stop":
      return { rows: [rejects(checksAt("setStop", input, action))], otherwise: "allowed" };
    case "cancel":
      return { rows: [rejects(checksAt("cancel", input, action))], otherwise: "allowed" };
    case "no_trade":
      return tableForNoTrade(input);
  }
}

function verdictOf(input: PolicyInput): Judgement {
  const { rows: ownRows, qualifying = [], otherwise, plan = null } = tableFor(input);
  const rows = [rejects(checksAt("proposal", input)), ...ownRows].map((row) => ({
    ...row,
    checks: row.checks.filter(({ code }) => !input.notJudged.includes(code)),
  }));
  const checks = [...rows.flatMap((row) => row.checks), ...qualifying];

  const failed = rows.find((row) => !allPassed(row.checks));
  if (failed) return { verdict: failed.verdict, codes: failedCodes(failed.checks), checks, plan: null };
  if (input.resizedFor?.length) return { verdict: "resized", codes: input.resizedFor, checks, plan };
  return { verdict: otherwise, codes: failedCodes(qualifying), checks, plan };
}

/** The whole of policy. It is pure, so any verdict can be recomputed from its recorded inputs and policy version. */
export function judge(input: PolicyInput): Judgement {
  // No rule dates from a version that does not exist, so under one everything would be allowed.
  if (!POLICY_VERSIONS.includes(input.policyVersion)) {
    throw new Error(`It was judged by policy version ${input.policyVersion}, and this program has version ${POLICY_VERSION}.`);
  }
  const action = actionOnTick(input.now, input.action);
  if (action === input.action) return verdictOf(input);
  return { ...verdictOf({ ...input, action }), onTick: pricesMovedToTick(input.now, input.action) };
}
