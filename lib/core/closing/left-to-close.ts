import { openOrdersOf, ordersOf } from "../account/orders";
import { firstCloseIn } from "../account/short-closes";
import { signOf } from "../action";
import { type Decimal, type DecimalText, SMALLEST_STEP, sum, text } from "../decimal";
import { isMarketExit, type Order, unfilled } from "../order";
import { distinctSorted } from "../records";
import type { AccountState } from "../state/account-state";
import { type CloseTry, knownQtyOf, qtyToClose, symbolsHeld } from "../state/closing";
import { qtyIn } from "../state/ledger";
import { type IsoTime, plusSeconds } from "../time";

// What a flatten or `onLoss` has left, from the stored state alone. The gate acts on this, and people are shown the same.

export const RETRY_SECONDS = 30;
/** While the market is closed the wait doubles, up to this, so that a weekend makes a few tries and not thousands. */
const LONGEST_RETRY_SECONDS = 4 * 3600;

export const CLOSE_STAGES = ["due", "sent", "unknown", "retrying", "confirming", "entry_open", "recorded"] as const;
export const CLOSE_OBSTACLES = ["market_closed", "symbol_halted", "venue_down"] as const;
export type CloseObstacle = (typeof CLOSE_OBSTACLES)[number];

export interface LeftToClose {
  symbol: string;
  /** Negative for a short, and 0 where only an entry is open. */
  qty: DecimalText;
  stage: (typeof CLOSE_STAGES)[number];
  obstacle: CloseObstacle | null;
  /** The decision that the stage is about. */
  decisionId: string | null;
  /** While retrying: how the last close ended, and when the next is due. */
  retry: { after: CloseTry["status"]; reason: string | null; at: IsoTime } | null;
}

type Progress = Pick<LeftToClose, "stage"> & Partial<Pick<LeftToClose, "decisionId" | "retry">>;

function obstacleIn({ feed, closingFacts }: AccountState, symbol: string): CloseObstacle | null {
  if (feed.market === "unavailable") return "venue_down";
  if (feed.market === "closed") return "market_closed";
  return closingFacts?.halted.includes(symbol) ? "symbol_halted" : null;
}

/** The gate's own close, or others' market exits that take the whole position. A limit may never fill, so it is not waited for. */
function closeUnderWay(state: AccountState, symbol: string, qty: Decimal): Order | undefined {
  const exits = openOrdersOf(state).filter((order) => isMarketExit(order) && order.payload.symbol === symbol);
  const own = exits.find(
    ({ decisionId, requestId }) => decisionId === state.closeTries?.[symbol]?.orderId || firstCloseIn(requestId),
  );
  const owesRest = ordersOf(state).find(({ payload, rest }) => payload.symbol === symbol && rest?.status === "owed");
  const atMarket = exits.filter(({ payload }) => qty.times(signOf(payload.side)).lt(0));
  const spare = qty.abs().minus(sum(atMarket.map(unfilled)));
  return own ?? owesRest ?? (spare.lt(state.closingFacts?.steps[symbol] ?? SMALLEST_STEP) ? atMarket[0] : undefined);
}

/** Such a quantity may be only the venue lagging behind a fill, and to close it would trade the other way. */
function isInDoubt(state: AccountState, symbol: string, qty: Decimal): boolean {
  const { agreement, ledger, closingFacts } = state;
  if (!qty.eq(knownQtyOf(state, symbol))) return closingFacts?.shown[symbol]?.doubted === true;
  const isVenuesFigure = agreement.status === "mismatch" && symbol in agreement.excess;
  return ledger.positions[symbol]?.exitAheadAt !== undefined && !isVenuesFigure && !closingFacts?.isConfirmed;
}

/**
 * The view has not moved since before the gate's close filled, and no fill accounts for the quantity. Reconciling believes
 * such a view in the end, but the gate would then sell the same shares again each time, with nobody asking.
 */
function isAlreadyClosed({ closeTries, ledger, adoptedAt }: AccountState, symbol: string, qty: Decimal): boolean {
  const tried = closeTries?.[symbol];
  if (tried?.status !== "filled" || tried.viewedBefore === undefined || !qty.eq(tried.viewedBefore)) return false;
  return !qty.eq(qtyIn(ledger, symbol)) || (adoptedAt[symbol]?.viewAt ?? "") >= tried.at;
}

function progressOf(state: AccountState, symbol: string, qty: Decimal, now: IsoTime): Progress {
  const tried = state.closeTries?.[symbol];
  if (tried && state.config.judgeOnly) return { stage: "recorded", decisionId: tried.decisionId };
  const order = closeUnderWay(state, symbol, qty);
  if (order) return { stage: order.status === "unknown" ? "unknown" : "sent", decisionId: order.decisionId };
  if (isInDoubt(state, symbol, qty) || isAlreadyClosed(state, symbol, qty)) return { stage: "confirming" };
  // Once a filled close has settled, what is held came after it.
  if (!tried || (tried.status === "filled" && !state.orders[tried.orderId])) return { stage: "due" };

  const doublings = obstacleIn(state, symbol) === "market_closed" ? Math.max(0, tried.futile - 1) : 0;
  const at = plusSeconds(tried.at, Math.min(LONGEST_RETRY_SECONDS, RETRY_SECONDS * 2 ** doublings));
  if (at <= now) return { stage: "due" };
  if (tried.status === "filled") return { stage: "confirming", decisionId: tried.orderId };
  return { stage: "retrying", decisionId: tried.orderId, retry: { after: tried.status, reason: tried.reason ?? null, at } };
}

/** Each symbol that is not flat, or has an entry that may still fill. */
export function leftToClose(state: AccountState, now: IsoTime): LeftToClose[] {
  const entries = openOrdersOf(state).filter(({ role }) => role === "entry");
  return distinctSorted([...symbolsHeld(state), ...entries.map(({ payload }) => payload.symbol)]).flatMap((symbol) => {
    const qty = qtyToClose(state, symbol);
    const entry = entries.find(({ payload }) => payload.symbol === symbol);
    if (!qty && !entry) return [];
    const progress: Progress = qty ? progressOf(state, symbol, qty, now) : { stage: "entry_open", decisionId: entry?.decisionId };
    return { symbol, qty: text(qty ?? 0), obstacle: obstacleIn(state, symbol), decisionId: null, retry: null, ...progress };
  });
}
