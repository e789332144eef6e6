import { type RecordScope, spellSymbol } from "@/lib/features/memory/scores/read-record";
import type { Caller } from "./compatible-tool";
import { optional, strategy, symbol } from "./fields";

export const SCOPE_FIELDS = { strategy_name: optional(strategy), symbol: optional(symbol) };

export const spelt = ({ gate, actor, account }: Caller, given: string): Promise<string> =>
  spellSymbol(gate, actor, account, given);

export async function scopeOf(caller: Caller, input: { strategy_name?: string; symbol?: string }): Promise<RecordScope> {
  return { account: caller.account, strategy: input.strategy_name, symbol: input.symbol && (await spelt(caller, input.symbol)) };
}
