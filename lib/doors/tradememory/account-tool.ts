import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { accountIdSchema } from "@/lib/core/names";
import { type Operation, operation, READS, WRITES } from "@/lib/doors/operations/operation";
import { type RecordScope, spellSymbol } from "@/lib/features/memory/scores/read-record";
import type { Gate } from "@/lib/gate/gate";
import { optional, strategy, symbol } from "./fields";

export interface Caller {
  gate: Gate;
  actor: Actor;
  account: string;
}

/** A tool of TradeMemory's that reads or records one account's memory. Its arguments name no account. */
export interface AccountTool<Input extends z.ZodObject = z.ZodObject, Output extends object = object> {
  name: string;
  title: string;
  description: string;
  effect: "reads" | "records";
  input: Input;
  output: z.ZodType<Output>;
  handle(caller: Caller, input: z.output<Input>): Promise<NoInfer<Output>>;
}

/** Ties the handler's types to the schemas. */
export const accountTool = <Input extends z.ZodObject, Output extends object>(tool: AccountTool<Input, Output>): AccountTool =>
  tool;

/** For `/mcp`, which adds the argument `account`. The proxy offers such a tool as it is, because its address names the account. */
export function asOperation({ name, title, description, effect, input, output, handle }: AccountTool): Operation {
  return operation({
    permission: effect === "reads" ? "read" : "propose",
    input: input.extend({ account: accountIdSchema }),
    // MCP wants an object at the root, which a union of objects does not state.
    output: output.meta({ type: "object" }),
    mcp: { name, title, description, annotations: effect === "reads" ? READS : WRITES },
    run: ({ desk, actor }, given) => handle({ gate: desk.gate, actor, account: String(given.account) }, given),
  });
}

export const scopeSchema = z.strictObject({ strategy_name: optional(strategy), symbol: optional(symbol) });

/** The symbol as the account's record spells it. */
export const knownSymbol = ({ gate, actor, account }: Caller, given: string): Promise<string> =>
  spellSymbol(gate, actor, account, given);

export async function scopeOf(caller: Caller, input: z.output<typeof scopeSchema>): Promise<RecordScope> {
  return {
    account: caller.account,
    strategy: input.strategy_name,
    symbol: input.symbol && (await knownSymbol(caller, input.symbol)),
  };
}
