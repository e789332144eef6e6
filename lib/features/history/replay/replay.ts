import type { Store } from "@/db/store";
import type { Actor } from "@/lib/core/actor";
import { type DecimalText, dec, text } from "@/lib/core/decimal";
import { decisionIdFor } from "@/lib/core/decision-id";
import { refusal } from "@/lib/core/errors";
import type { History, HistoryFill } from "@/lib/core/history/history";
import type { Decision } from "@/lib/core/messages/decisions";
import { clientOrderIdOf } from "@/lib/core/order";
import { type Mandate, type NotJudged, notJudgedIn, type ReasonCode } from "@/lib/core/rules";
import type { AccountConfig } from "@/lib/core/state/account-state";
import { type IsoTime, iso, msOf, nextDayStart, SECOND_MS, virtualClock } from "@/lib/core/time";
import type { Verdict } from "@/lib/core/verdict";
import { storeAccount } from "@/lib/gate/accounts/open-account";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { createGate, type Gate } from "@/lib/gate/gate";
import { NO_MEMORY } from "@/lib/gate/memory";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import { createHistoryVenue, type HistoryStart } from "@/lib/venues/history";
import { openingPositions } from "../trades/opening-positions";
import { type HistoryOrder, historyOrdersOf, replayable } from "./replay-fills";

interface ReplayRequest {
  history: History;
  mandate: Mandate;
  /** Before the first fill. Without it, cash counts from zero and the rules that need it are not judged. */
  cash?: DecimalText;
  /** A new account's id; `replay-N` by default. */
  account?: string;
  /** Which fills to replay, when a history is in several currencies. By default, those in the commonest. */
  currency?: string;
}

export interface ReplayResult {
  account: string;
  decisions: number;
  verdicts: Partial<Record<Verdict, number>>;
  codes: Partial<Record<ReasonCode, number>>;
  notJudged: NotJudged[];
  /** What the history implies was held before it began. */
  openingPositions: Record<string, DecimalText>;
  /** What was left out or assumed, in a sentence each. */
  notes: string[];
  url: string;
}

/** Proposes each order of a history to the gate at its own time, and then lets its fills happen whatever the verdict. */
export async function replay(store: Store, publicUrl: string, actor: Actor, request: ReplayRequest): Promise<ReplayResult> {
  const { history, mandate, cash } = request;
  const { fills, currency, sizesKnown, notes } = replayable(history, request.currency);
  const [first] = fills;
  if (!first) throw refusal("invalid_input", "The history has no fills.");
  const account = request.account ?? freeAccountId(await store.accountIds());
  const timesOfDay = !["UTC", mandate.timezone].some((zone) => fills.every(({ at }) => isMidnight(at, zone)));
  const notJudged = notJudgedIn(mandate, { cash: cash !== undefined, lotValues: sizesKnown, timesOfDay });
  const splits = (history.splits ?? []).toSorted((a, b) => b.at.localeCompare(a.at));
  const positions = openingPositions(
    fills.filter(({ symbol, at }) => !splits.some((split) => split.symbol === symbol && split.at <= at)),
  );

  const clock = virtualClock(msOf(first.at) - SECOND_MS);
  const venue = createHistoryVenue({ cash: cash ?? "0", positions, symbols: symbolsOf(fills) }, clock);
  const gate = createGate({
    memory: NO_MEMORY,
    store,
    clock,
    venues: ({ id }) => (id === account ? venue : null),
    publicUrl: () => publicUrl,
    equityIntervalMs: 0,
  });
  const config: AccountConfig = {
    id: account,
    adapter: "history",
    venue: history.venue,
    evidence: "replay",
    currency,
    feeBps: "0",
    judgeOnly: true,
    notJudged: notJudged.map(({ code }) => code),
  };
  await storeAccount(gate, actor, { config, mandate });

  const url = `${publicUrl}/decisions?account=${account}`;
  const result: ReplayResult = {
    account,
    decisions: 0,
    verdicts: {},
    codes: {},
    notJudged,
    openingPositions: positions,
    notes,
    url,
  };
  const orders = historyOrdersOf(fills);
  for (const fill of fills) {
    const order = orders.get(fill.orderId) as HistoryOrder;
    for (let split = splits.at(-1); split && split.at <= fill.at; split = splits.at(-1)) {
      venue.split({ kind: "split", ...split });
      splits.pop();
    }
    clock.setMs(msOf(fill.at));
    // A fill at no price is an expiry or an assignment, which nobody ordered.
    if (fill === order.fills[0] && order.price !== "0") {
      venue.quote(order.symbol, order.price);
      count(result, await proposeOrder(gate, account, order));
    }
    const { id, at, symbol, side, qty, price } = fill;
    const fees = fill.feeInAsset ? { fee: "0", feeInAsset: fill.fee } : { fee: fill.fee };
    const clientOrderId = clientOrderIdOf(decisionIdFor(account, order.id));
    venue.play({ kind: "fill", id, at, symbol, side, qty, price, ...fees, clientOrderId }, order);
    await syncAccount(gate, account);
  }
  await gate.idle();
  return result;
}

/** A date alone is read as midnight. */
const isMidnight = (at: IsoTime, zone: string): boolean => nextDayStart(iso(msOf(at) - 1), zone) === at;

async function proposeOrder(gate: Gate, account: string, { id, symbol, side, qty }: HistoryOrder): Promise<Decision> {
  // The role is agent, because an operator's exits are exempt from the minimum holding period.
  const trader: Actor = { name: "history", role: "agent", accounts: [account] };
  const snapshot = await takeSnapshot(gate, trader, { account, symbols: [symbol] });
  return propose(gate, trader, { account, snapshotId: snapshot.id, requestId: id, action: { type: "order", symbol, side, qty } });
}

function count(result: ReplayResult, { verdict, codes }: Decision): void {
  result.decisions += 1;
  result.verdicts[verdict] = (result.verdicts[verdict] ?? 0) + 1;
  for (const code of codes) result.codes[code] = (result.codes[code] ?? 0) + 1;
}

function freeAccountId(taken: readonly string[]): string {
  let number = 1;
  while (taken.includes(`replay-${number}`)) number += 1;
  return `replay-${number}`;
}

/** Each symbol starts at its first price, and its step is the last decimal place that any of its fills uses. */
function symbolsOf(fills: readonly HistoryFill[]): HistoryStart["symbols"] {
  const symbols: HistoryStart["symbols"] = {};
  for (const { symbol, qty, price } of fills) {
    const step = dec(`1e-${qty.split(".")[1]?.length ?? 0}`);
    const known = symbols[symbol];
    if (!known || step.lt(known.step)) symbols[symbol] = { price: known?.price ?? price, step: text(step) };
  }
  return symbols;
}
