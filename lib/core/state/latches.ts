import type { IsoTime } from "../time";
import type { AccountState } from "./account-state";

export interface Latches {
  dailyLoss: boolean;
  drawdown: boolean;
}

/** Raising a limit does not open its latch. Removing it does, since a limit that is absent is not enforced. */
export function latchesOf(state: AccountState, now: IsoTime): Latches {
  const { maxDailyLoss, maxDrawdown } = state.mandate.rules;
  return {
    dailyLoss: maxDailyLoss !== undefined && state.dailyLossUntil !== null && now < state.dailyLossUntil,
    drawdown: maxDrawdown !== undefined && state.drawdownLatched,
  };
}
