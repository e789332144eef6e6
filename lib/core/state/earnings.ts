import { type Decimal, type DecimalText, dec, text } from "../decimal";
import type { AccountState, Earnings } from "./account-state";

// What an account has made since it was opened, net of transfers. A group's loss is the sum of its members'.

const MAX_REBOOKINGS = 50;

const earningsOf = ({ earnings }: AccountState): Earnings => earnings ?? { earned: "0", rebooked: "0", rebookings: [] };

/** `earned` as it would be after a reading of `equity`. A transfer has already moved the last reading. */
export const earnedAt = (state: AccountState, equity: DecimalText | Decimal): Decimal =>
  dec(earningsOf(state).earned)
    .plus(equity)
    .minus(state.risk?.equity ?? equity);

export const resultAt = (state: AccountState, equity: DecimalText): DecimalText =>
  text(earnedAt(state, equity).minus(earningsOf(state).rebooked));

export function countReading(state: AccountState, equity: DecimalText): void {
  if (state.risk && state.risk.equity !== equity)
    state.earnings = { ...earningsOf(state), earned: text(earnedAt(state, equity)) };
}

/** A change of cash that a reading has already counted was booked again, which moved the baselines by `moved`. */
export function countRebooking(state: AccountState, changeId: number, moved: Decimal): void {
  const { earned, rebooked, rebookings } = earningsOf(state);
  const latest = [...rebookings, { id: state.version, changeId, moved: text(moved) }].slice(-MAX_REBOOKINGS);
  state.earnings = { earned, rebooked: text(moved.plus(rebooked)), rebookings: latest };
}
