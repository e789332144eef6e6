import { type Action, signOf } from "@/lib/core/action";
import { type DecimalText, dec, floorToStep, text } from "@/lib/core/decimal";
import { clientOrderIdOf } from "@/lib/core/order";
import { positionOf, stepOf, unknownOrders } from "@/lib/core/snapshot/figures";
import { cutoffOf, type OpenOrder } from "@/lib/core/snapshot/world";
import { DAY_MS, plusDays, SECOND_MS } from "@/lib/core/time";
import { TARGET } from "./disguise";
import type { Scene } from "./scene";
import { PROP, send, sendAndCancel, sideOf, trade } from "./script";

// The account's past is not replayed. These invent the shortest one that leaves policy with the same facts.

const DAY_SECONDS = DAY_MS / SECOND_MS;
const WEEK_DAYS = 7;

export const propPrice = ({ as }: Scene): DecimalText => text(dec(as.filler).times("0.00001"));
const propOrder = ({ as }: Scene): Action => ({ type: "order", symbol: PROP, side: "buy", qty: String(as.filler) });

function loseOnProp({ as, script }: Scene, size: DecimalText, lostShare: DecimalText): void {
  const price = dec(size).div(as.filler).prec(6);
  trade(script, PROP, as.filler, text(price));
  trade(script, PROP, -as.filler, text(price.minus(price.times(lostShare))));
  script.steps.push({ sync: {} });
}

function latch(scene: Scene, key: "maxDailyLoss" | "maxDrawdown"): void {
  const limit = scene.input.mandate[key];
  if (limit === undefined) return;
  const loss = text(dec(scene.as.money(limit)).times("1.02").plus(propPrice(scene)));
  scene.script.steps.push({ mandate: { set: { [key]: scene.as.money(limit) } } });
  loseOnProp(scene, loss, "1");
}

function losingStreak(scene: Scene): void {
  const { as, input } = scene;
  const size = input.past.medianTradeSize;
  if (size === undefined) return;
  for (let n = 0; n < (input.mandate.maxSizeAfterLosses?.losses ?? 0); n++) {
    loseOnProp(scene, as.money(size), "0.00001");
  }
}

const isTarget = ({ input }: Scene, { id }: OpenOrder): boolean => clientOrderIdOf(id) === input.past.target?.clientOrderId;

function orderLike(scene: Scene, order: OpenOrder): string {
  const { as, input, script } = scene;
  const { symbol, side, limitPrice, unfilledQty } = order;
  const target = isTarget(scene, order) ? input.past.target : undefined;
  const away = (share: number): DecimalText =>
    text(dec(limitPrice ? as.price(limitPrice) : scene.price(symbol)).times(dec(share * signOf(side)).plus(1)));
  const action: Action = {
    type: "order",
    symbol: as.symbol(symbol),
    side,
    qty: scene.qty(symbol, unfilledQty),
    limitPrice: limitPrice ? as.price(limitPrice) : undefined,
    stopLoss: target?.stopLoss ? away(-0.5) : undefined,
    takeProfit: target?.takeProfit ? away(0.5) : undefined,
  };
  return send(script, action, target && TARGET);
}

/** The legs of the action's symbol, and the order that a cancel names if it is no longer open. */
function legsAndTarget(scene: Scene): void {
  const { as, input, script, subject } = scene;
  if (subject === null) return;
  const { target } = input.past;
  const symbol = as.symbol(subject);
  const legs = input.now.venue.legs.filter((leg) => leg.symbol === subject);
  const own = legs.filter((leg) => target && leg.parentClientOrderId === target.clientOrderId);
  const priceOf = (kind: string): DecimalText | undefined =>
    own.filter((leg) => leg.kind === kind).map((leg) => as.price(leg.price))[0];
  const stop = (own.length > 0 ? own : legs).find((leg) => leg.kind === "stopLoss");
  if (stop && (own.length === 0 || target?.status === null)) {
    send(script, { type: "set_stop", symbol, stopLoss: as.price(stop.price) }, own.length > 0 ? TARGET : undefined);
  }
  if (!target?.status || input.now.venue.orders.some((order) => isTarget(scene, order))) return;
  if (!own[0]) {
    sendAndCancel(script, propOrder(scene), TARGET);
    return;
  }

  const qty = scene.qty(subject, own[0].qty);
  const side = sideOf(positionOf(input.now, subject));
  trade(script, symbol, dec(qty).times(-signOf(side)), scene.price(subject));
  send(script, { type: "order", symbol, side, qty, stopLoss: priceOf("stopLoss"), takeProfit: priceOf("takeProfit") }, TARGET);
  trade(script, symbol, dec(qty).times(signOf(side)), scene.price(subject), TARGET);
  script.steps.push({ sync: {} });
}

export const waivedForLoss = ({ source }: Scene): boolean =>
  source.proposal.checks.some(({ code, actual }) => code === "min_hold" && actual.includes("the loss is"));

function holdings(scene: Scene): void {
  const { as, script, before, after, subject } = scene;
  for (const [symbol, { qty, avgCost }] of Object.entries(before.world.portfolio.positions)) {
    const price = symbol === subject && waivedForLoss(scene) ? as.price(avgCost) : scene.price(symbol);
    trade(script, as.symbol(symbol), scene.qty(symbol, qty), price);
  }
  legsAndTarget(scene);
  for (const order of after.world.venue.orders) if (order.status !== "unknown") orderLike(scene, order);
}

/** Long enough for the orders above to leave every window, unless the position has to be a young one. */
function letTimePass({ input, script, subject }: Scene): void {
  const { minHoldDays, maxEntriesPerWeek } = input.mandate;
  const since = subject === null ? null : input.now.portfolio.holdings[subject];
  if (since && minHoldDays !== undefined && plusDays(since, minHoldDays) > cutoffOf(input.now)) return;
  const days = Math.ceil(Math.max(minHoldDays ?? 0, maxEntriesPerWeek === undefined ? 0 : WEEK_DAYS)) + 1;
  if (script.steps.length > 1) script.steps.push({ sync: {} }, { wait: days * DAY_SECONDS }, { sync: {} });
}

function recentTrading(scene: Scene): void {
  const { as, action, input, script, subject } = scene;
  if (action.type !== "order" || subject === null) return;
  const price = scene.price(subject);
  const step = as.step(stepOf(input.now, subject));
  if (scene.failed("flip_cooldown")) {
    const held = script.positions.get(action.symbol) ?? dec(0);
    const qty = held.eq(0) ? dec(step).times(as.filler) : held.neg();
    trade(script, action.symbol, qty, price);
    trade(script, action.symbol, qty.neg(), price);
  }
  if (scene.failed("entry_frequency")) {
    for (let n = 0; n < (input.mandate.maxEntriesPerWeek ?? 0); n++) sendAndCancel(script, propOrder(scene));
  }
  const unapproved = floorToStep(dec(as.money(input.past.unapprovedNotional ?? 0)).div(price), step);
  if (scene.failed("duplicate_order")) sendAndCancel(script, action);
  else if (scene.failed("approval_required") && unapproved.gt(0)) {
    const { symbol, side } = action;
    sendAndCancel(script, { type: "order", symbol, side, qty: text(unapproved), limitPrice: price, timeInForce: "gtc" });
  }
}

/** Returns the request that was in doubt only until the snapshot was taken, if any. */
function ordersInDoubt(scene: Scene): string | null {
  const [order] = unknownOrders(scene.after.world);
  if (!order && unknownOrders(scene.before.world).length === 0) return null;
  scene.script.steps.push({ venue: { submit: "timeout_lost", lookup: "down" } });
  if (!order) return send(scene.script, propOrder(scene));
  orderLike(scene, order);
  return null;
}

export function inventPast(scene: Scene): { resolvedLater: string | null } {
  const { drawdownLatched, dailyLossLatched } = scene.after.world.mandate;
  if (drawdownLatched || scene.failed("drawdown")) latch(scene, "maxDrawdown");
  losingStreak(scene);
  holdings(scene);
  letTimePass(scene);
  recentTrading(scene);
  if (dailyLossLatched || scene.failed("daily_loss")) latch(scene, "maxDailyLoss");
  return { resolvedLater: ordersInDoubt(scene) };
}
