import { findEvents, readHead } from "@/db/log";
import { buildWorld } from "@/lib/core/account/build-world";
import type { LegKind } from "@/lib/core/action";
import type { Actor } from "@/lib/core/actor";
import { type Decimal, dec, sum, text } from "@/lib/core/decimal";
import { messageOf } from "@/lib/core/errors";
import type { Decision } from "@/lib/core/messages/decisions";
import { clientOrderIdOf, isOpen, type Leg } from "@/lib/core/order";
import { qtyIn } from "@/lib/core/state/ledger";
import type { IsoTime } from "@/lib/core/time";
import { type Finding, findingOf } from "@/lib/core/venue-finding";
import { checkCompleteness } from "@/lib/features/audit";
import { findDecision } from "@/lib/gate/decide/read-decision";
import type { Gate } from "@/lib/gate/gate";
import { observe } from "@/lib/gate/reconcile/observe";
import { describeAgreement, liquidationFinding } from "./read-findings";
import { type SmallestOrder, smallestOrder } from "./smallest-order";
import { retry, type Sight, startTrial, type Trial, WAITS } from "./trial";

const ASSUMPTIONS = {
  finished: "The check runs to its end.",
  tradable: "The mandate has a symbol in which the check can trade.",
  placed: "A limit order is taken, and listed under the gate's own id.",
  cancelled: "A cancelled order ends, and is still found by that id.",
  filled: "A market order fills, and its fill is listed under that id.",
  protected: "What filled has its stop and its target at the venue.",
  moved: "A stop can be moved, and the old one goes.",
  flat: "A close leaves no position, and no order or leg behind.",
  reconciled: "The fills and their fees explain the whole change of cash.",
  complete: "The venue's own list of orders and fills matches the log.",
};

const NOT_TRIED: Finding = {
  assumption:
    "A stop fires, an expired order is refused, and funding, transfers and liquidations are listed as the gate reads them.",
  seen: "One small trade cannot show these.",
  outcome: "unchecked",
};

/** In seconds. A close that was lost is tried again only once it counts as not placed, and then it too needs time. */
const CLOSING_WAITS = [...WAITS, 30, 30];

interface Run {
  gate: Gate;
  actor: Actor;
  account: string;
  trial: Trial;
  order: SmallestOrder;
  findings: Finding[];
  signal?: AbortSignal;
}

/** Gives whether it holds. */
function note({ findings }: Run, assumption: keyof typeof ASSUMPTIONS, holds: boolean, seen: string): boolean {
  findings.push(findingOf(ASSUMPTIONS[assumption], holds, seen));
  return holds;
}

/** The gate's summary, with the venue's own reason if it gave one. */
async function outcomeOf({ gate, actor }: Run, { id }: Decision): Promise<string> {
  const { summary, events, hold } = await findDecision(gate, actor, id);
  if (hold?.status === "waiting" && hold.approvalsNeeded === 2)
    return `${summary} It needs two people, so the check cannot approve it. Raise secondApprovalNotional while you check.`;
  const answers = events.flatMap(({ body }) => ("answer" in body && body.answer ? [body.answer] : []));
  const reason = answers.flatMap((answer) => (answer.outcome === "accepted" ? (answer.warning ?? []) : answer.reason)).at(-1);
  return reason ? `${summary} ${reason}` : summary;
}

const legsIn = ({ read }: Sight, { symbol }: SmallestOrder, kind?: LegKind): Leg[] =>
  (read.book?.legs ?? []).filter((leg) => leg.symbol === symbol && (kind === undefined || leg.kind === kind));
const heldIn = ({ state }: Pick<Sight, "state">, { symbol }: SmallestOrder): Decimal => dec(qtyIn(state.ledger, symbol));
const describeLegs = (legs: readonly Leg[]): string =>
  `It lists ${legs.map(({ kind, qty, price }) => `a ${kind === "stopLoss" ? "stop" : "target"} for ${qty} at ${price}`).join(" and ") || "no stop or target"}.`;

function isCovered(sight: Sight, order: SmallestOrder, kind: LegKind, price: string): boolean {
  const legs = legsIn(sight, order, kind);
  const gap = heldIn(sight, order).minus(sum(legs.map(({ qty }) => qty)));
  return legs.length > 0 && gap.abs().lt(order.step) && legs.every((leg) => dec(leg.price).eq(price));
}

const wasSent = ({ order }: Decision): boolean => order !== null && order.status !== "refused";

async function restAndCancel(run: Run): Promise<boolean> {
  const { trial, order } = run;
  const { symbol, qty, restingPrice: limitPrice, restingStop: stopLoss } = order;
  const entry = await trial.send({ type: "order", symbol, side: "buy", qty, limitPrice, stopLoss, timeInForce: "gtc" });
  if (!wasSent(entry)) return note(run, "placed", false, await outcomeOf(run, entry));
  const isListed = ({ read }: Sight): boolean =>
    !!read.book?.orders.some((each) => each.clientOrderId === clientOrderIdOf(entry.id));
  const { shown } = await trial.waitFor(isListed);
  const seen = shown
    ? `It lists the order to buy ${qty} ${symbol} at ${limitPrice}.`
    : `It does not list it. ${await outcomeOf(run, entry)}`;
  if (!note(run, "placed", shown, seen)) return false;

  await trial.send({ type: "cancel", requestId: entry.requestId });
  const statusNow = async (): Promise<string | undefined> => (await trial.latest(entry)).order?.status;
  const ended = await trial.waitFor(async (sight) => !isListed(sight) && (await statusNow()) === "cancelled");
  return note(run, "cancelled", ended.shown, `The order is ${await statusNow()}.`);
}

async function enterAndProtect(run: Run): Promise<void> {
  const { trial, order } = run;
  const { symbol, qty, stopLoss, takeProfit, movedStop } = order;
  const entry = await trial.send({ type: "order", symbol, side: "buy", qty, stopLoss, takeProfit });
  if (!wasSent(entry)) return void note(run, "filled", false, await outcomeOf(run, entry));
  await trial.waitFor(async () => !isOpen((await trial.latest(entry)).order?.status ?? "pending"));
  const { filledQty = "0", status = "unknown" } = (await trial.latest(entry)).order ?? {};
  if (
    !note(
      run,
      "filled",
      dec(filledQty).gt(0) && !isOpen(status),
      `The order is ${status}, with ${filledQty} of ${qty} ${symbol} booked.`,
    )
  )
    return;

  const covered = await trial.waitFor(
    (sight) => isCovered(sight, order, "stopLoss", stopLoss) && isCovered(sight, order, "takeProfit", takeProfit),
  );
  const legs = describeLegs(legsIn(covered, order));
  if (!note(run, "protected", covered.shown, covered.shown ? legs : `${legs} ${await outcomeOf(run, entry)}`)) return;
  const liquidation = liquidationFinding(covered.state, covered, run.gate.now());
  if (liquidation) run.findings.push(liquidation);

  const move = await trial.send({ type: "set_stop", symbol, stopLoss: movedStop });
  const moved = await trial.waitFor(
    (sight) => isCovered(sight, order, "stopLoss", movedStop) && isCovered(sight, order, "takeProfit", takeProfit),
  );
  const after = describeLegs(legsIn(moved, order));
  note(run, "moved", moved.shown, moved.shown ? after : `${after} ${await outcomeOf(run, move)}`);
}

async function openAmong({ trial }: Run, decisions: readonly Decision[]): Promise<Decision[]> {
  const latest = await Promise.all(decisions.map(trial.latest));
  return latest.filter(({ order, hold }) => hold?.status === "waiting" || (order && isOpen(order.status)));
}

/** Whatever went before, an interruption too, it cancels and closes until the venue shows nothing left. */
async function endFlat(run: Run): Promise<void> {
  const { gate, trial, order } = run;
  const { symbol, step } = order;
  const sizeAt = (sight: Sight): Decimal => dec(sight.read.portfolio?.positions[symbol] ?? heldIn(sight, order)).abs();
  const ordersAt = ({ read }: Sight): number => (read.book?.orders ?? []).filter((each) => each.symbol === symbol).length;
  // An entry that the venue does not list may still be on its way.
  const isFlat = async (sight: Sight): Promise<boolean> =>
    sizeAt(sight).lt(step) && ordersAt(sight) + legsIn(sight, order).length + (await openAmong(run, trial.entries)).length === 0;
  const closes: Decision[] = [];
  let size = heldIn({ state: await gate.load(run.account) }, order).abs();

  async function undo(): Promise<Sight & { shown: boolean }> {
    for (const { requestId } of await openAmong(run, trial.entries)) await trial.sendOnce({ type: "cancel", requestId });
    const hasTraded = (await Promise.all(trial.entries.map(trial.latest))).some(wasSent);
    if (hasTraded && size.gte(step) && (await openAmong(run, closes)).length === 0)
      closes.push(await trial.sendOnce({ type: "close", symbol }));
    const sight = await trial.look(isFlat);
    size = sizeAt(sight);
    return sight;
  }

  const end = await retry(
    gate,
    { waits: CLOSING_WAITS },
    () => undo().catch(messageOf),
    (sight) => typeof sight !== "string" && sight.shown,
  );
  if (typeof end !== "string" && end.shown) {
    const dust = size.gt(0) ? `, but for ${text(size)} that is too little to sell` : "";
    const flat = findingOf(ASSUMPTIONS.flat, true, `Nothing is held or on order in ${symbol}${dust}.`);
    const [first, second] = closes.filter((close) => close.order);
    const seen = first && second && `${flat.seen} The first close was not enough. ${await outcomeOf(run, first)}`;
    return void run.findings.push(seen ? { ...flat, outcome: "warning", seen } : flat);
  }
  const left =
    typeof end === "string" || !end.read.book || !end.read.portfolio
      ? `The venue's positions and orders could not be read.${typeof end === "string" ? ` ${end}` : ""}`
      : `${text(size)} ${symbol} is held, with ${ordersAt(end)} open orders. ${describeLegs(legsIn(end, order))}`;
  const unfinished = [...(await openAmong(run, trial.entries)), ...closes.slice(-1)];
  const outcomes = await Promise.all(unfinished.map((decision) => outcomeOf(run, decision)));
  note(run, "flat", false, [left, ...outcomes, `Close what is left in ${symbol} by hand.`].join(" "));
}

async function compareAfterwards(run: Run, start: { seq: number; at: IsoTime }): Promise<void> {
  const { gate, actor, account, trial, signal } = run;
  const isNew = ({ at }: { at: IsoTime }): boolean => at >= start.at;
  const { state, shown } = await trial.waitFor(
    ({ state }) => state.agreement.status === "reconciled" && !state.unexplained?.some(isNew),
  );
  const fills = await findEvents(gate.store.db, { account, afterSeq: start.seq, types: ["fill.booked"] });
  const unexplained = text(sum((state.unexplained ?? []).filter(isNew).map(({ amount }) => amount)));
  const problem =
    state.agreement.status === "reconciled"
      ? `${unexplained} ${state.config.currency} is not explained.`
      : describeAgreement(state);
  note(run, "reconciled", shown, shown ? `After ${fills.length} fills, the venue's cash and positions are the gate's.` : problem);

  // The trade may have used what the rate limit allows such a list.
  const report = await retry(
    gate,
    { waits: [20, 20, 20, 20], signal },
    () => checkCompleteness(gate, actor, account, start.at),
    ({ status }) => status !== "unreadable",
  );
  note(run, "complete", report.status === "complete", report.message);
}

/** Places, finds, protects, moves, closes and reconciles the smallest order, through the gate and under the account's mandate. */
export async function tradeFindings(
  gate: Gate,
  actor: Actor,
  account: string,
  symbol: string | undefined,
  signal?: AbortSignal,
): Promise<Finding[]> {
  const mandate = (await gate.load(account)).mandate.rules;
  const symbols = symbol === undefined ? mandate.symbols : [symbol];
  const { observation } = await observe(gate, account, symbols);
  const order = smallestOrder(buildWorld(await gate.load(account), observation, gate.now(), symbols), mandate, symbols);
  if (typeof order === "string") return [findingOf(ASSUMPTIONS.tradable, false, order)];

  const start = { seq: (await readHead(gate.store.db)).seq, at: gate.now() };
  const trial = startTrial(gate, actor, account, order.symbol, signal);
  const run: Run = { gate, actor, account, order, trial, findings: [], signal };
  const noteError = (error: unknown): boolean => note(run, "finished", false, messageOf(error));
  try {
    if (await restAndCancel(run)) await enterAndProtect(run);
  } catch (error) {
    noteError(error);
  }
  await endFlat(run);
  if (run.findings.every(({ outcome }) => outcome !== "fails")) await compareAfterwards(run, start).catch(noteError);
  return [...run.findings, NOT_TRIED];
}
