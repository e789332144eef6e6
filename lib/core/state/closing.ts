import { type Decimal, type DecimalText, dec, SMALLEST_STEP } from "../decimal";
import { isOpen, type OrderStatus } from "../order";
import { distinctSorted } from "../records";
import type { IsoTime } from "../time";
import type { ShownPosition } from "../world/world";
import type { AccountState } from "./account-state";
import { qtyIn } from "./ledger";
import type { LatchCode } from "./unexplained-cash";

// What an account remembers while the gate closes its positions, for a flatten or for `onLoss`.

/** A latch for which the gate closes every position. */
export interface LossClose {
  code: LatchCode;
  /** Left out for the account's own limit. */
  group?: string;
  at: IsoTime;
}

/** The gate's latest close in one symbol. */
export interface CloseTry {
  decisionId: string;
  /** The decision of its latest order, which is another once an exchange has cut it short. */
  orderId: string;
  /** `recorded` is a shadow account's, which sends nothing. */
  status: OrderStatus | "rejected" | "recorded";
  /** When it got that status, or for `not_placed` the one before. */
  at: IsoTime;
  reason?: string;
  /** How many tries in a row were made while the market was closed. */
  futile: number;
  /** What the venue's view showed before it filled, until a view shows anything else. */
  viewedBefore?: DecimalText;
}

/** What the latest read showed beyond the ledger. */
export interface ClosingFacts {
  /** Whether that read was fresh and reconciled. */
  isConfirmed: boolean;
  steps: Record<string, DecimalText>;
  shown: Record<string, ShownPosition>;
  halted: string[];
  /** The quantities in the venue's latest view, whether or not it is believed. */
  viewed?: Record<string, DecimalText>;
}

export const lossCloseOf = (state: AccountState, code: LatchCode, group?: string): LossClose | undefined =>
  state.lossCloses?.find((each) => each.code === code && each.group === group);

export const isClosingOnOwnLoss = ({ lossCloses = [] }: AccountState): boolean =>
  lossCloses.some(({ group }) => group === undefined);

/** The ledger's quantity, or the venue's where the two are known to differ. */
export function knownQtyOf({ ledger, agreement }: AccountState, symbol: string): Decimal {
  return dec(qtyIn(ledger, symbol)).plus(agreement.status === "mismatch" ? (agreement.excess[symbol] ?? 0) : 0);
}

export function symbolsHeld({ ledger, agreement, closingFacts }: AccountState): string[] {
  const unexplained = agreement.status === "mismatch" ? agreement.excess : {};
  return distinctSorted(Object.keys({ ...ledger.positions, ...unexplained, ...closingFacts?.shown }));
}

/** Null for less than a step, which counts as flat. */
export function qtyToClose(state: AccountState, symbol: string): Decimal | null {
  const { shown, steps } = state.closingFacts ?? {};
  const step = steps?.[symbol] ?? SMALLEST_STEP;
  return [knownQtyOf(state, symbol), dec(shown?.[symbol]?.qty ?? 0)].find((qty) => qty.abs().gte(step)) ?? null;
}

/** An entry that may still fill keeps an account from being flat. */
export const isFlat = (state: AccountState): boolean =>
  symbolsHeld(state).every((symbol) => qtyToClose(state, symbol) === null) &&
  !Object.values(state.orders).some(({ role, status }) => role === "entry" && isOpen(status));
