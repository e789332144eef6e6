import { type Action, signOf } from "@/lib/core/action";
import { dec } from "@/lib/core/decimal";
import type { AccountState } from "@/lib/core/state/account-state";

/** Whether an action heads for the way out, before policy has judged it. An order that goes against a position counts, whatever its size. */
export function isExitLike({ ledger }: AccountState, action: Action): boolean {
  if (action.type !== "order") return action.type !== "no_trade";
  return dec(ledger.positions[action.symbol]?.qty ?? 0)
    .times(signOf(action.side))
    .lt(0);
}
