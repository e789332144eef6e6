import { type DecimalText, dec } from "../decimal";
import { decisionIdIn, isOpen } from "../order";
import type { AccountState } from "../state/account-state";
import { type Booking, type Position, qtyIn } from "../state/ledger";
import type { IsoTime } from "../time";
import type { Fill } from "../venue-read";

// What a fill does to the holding entry and the cooldown. They follow the real position, and an exit
// can be sized from more than the ledger shows: from an unknown entry, or from the venue's own figure.

const later = (a: IsoTime, b: IsoTime | undefined): IsoTime => (b !== undefined && b > a ? b : a);

function endHolding(state: AccountState, symbol: string, at: IsoTime): void {
  delete state.holdings[symbol];
  delete state.marks[symbol];
  state.exits[symbol] = later(at, state.exits[symbol]);
  // A stop that was meant for this position must not land on the next one.
  for (const [id, instruction] of Object.entries(state.instructions)) {
    if (instruction.symbol === symbol) delete state.instructions[id];
  }
}

function markExitAhead(state: AccountState, symbol: string, at: IsoTime): void {
  const { positions } = state.ledger;
  const position = positions[symbol];
  if (position) state.ledger = { ...state.ledger, positions: { ...positions, [symbol]: { ...position, exitAheadAt: at } } };
}

const onlyReduces = (state: AccountState, { legOf, clientOrderId }: Fill): boolean =>
  legOf !== undefined || (state.orders[decisionIdIn(clientOrderId) ?? ""]?.payload.reduceOnly ?? false);

const hasOpenEntryAgainst = (state: AccountState, { symbol, side }: Fill): boolean =>
  Object.values(state.orders).some(
    ({ role, status, payload }) => role === "entry" && isOpen(status) && payload.symbol === symbol && payload.side !== side,
  );

/** An earlier fill may be the very cause of the difference, so only a later one is set against the venue's figure. */
const excessBefore = ({ agreement }: AccountState, { symbol, at }: Fill): DecimalText | undefined =>
  agreement.status === "mismatch" && at >= agreement.since ? agreement.excess[symbol] : undefined;

/** Call it once the fill is in the ledger. `before` is the position that the fill found. */
export function applyHolding(
  state: AccountState,
  fill: Fill,
  step: DecimalText,
  before: Position | undefined,
  { opened, closed, qtyChange }: Booking,
): void {
  const { symbol, at } = fill;
  const aheadAt = before?.exitAheadAt;
  const reduces = onlyReduces(state, fill);
  const excess = reduces ? excessBefore(state, fill) : undefined;
  const goesAhead = reduces && opened && (excess !== undefined || hasOpenEntryAgainst(state, fill));
  const staysAhead = aheadAt !== undefined && !closed;
  if (goesAhead || staysAhead) markExitAhead(state, symbol, later(at, aheadAt));

  if (excess !== undefined) {
    const left = dec(qtyIn(state.ledger, symbol)).plus(excess);
    if (left.abs().lt(step) && left.minus(qtyChange).abs().gte(step)) endHolding(state, symbol, at);
    return;
  }
  if (goesAhead || staysAhead) return;

  if (aheadAt !== undefined && opened) {
    // The entry that the exit ran ahead of has arrived, and some of it is left: the position was never flat.
    const since = state.holdings[symbol];
    if (since === undefined || (since !== null && at < since)) state.holdings[symbol] = at;
    return;
  }
  if (closed) endHolding(state, symbol, later(at, aheadAt));
  if (opened) state.holdings[symbol] = at;
}
