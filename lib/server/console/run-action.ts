import { authorize } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { OPERATIONS } from "@/lib/doors/operations";
import type { ConsoleContext, ConsoleOperation, Operation } from "@/lib/doors/operations/operation";
import type { ConsoleServices, Runtime } from "@/lib/doors/runtime/runtime";

export type ActionCaller = Pick<ConsoleContext, "actor" | "workspace" | "headers">;

const OFFERED = new Map(Object.entries<Operation | ConsoleOperation>(OPERATIONS).filter(([, each]) => each.console));

/** Runs an operation for a signed-in user, in the workspace that their browser has open. */
export async function runAction(
  runtime: Runtime & ConsoleServices,
  caller: ActionCaller,
  name: string,
  input: unknown,
): Promise<unknown> {
  const operation = OFFERED.get(name);
  if (!operation) throw refusal("not_found", "The console has no such action. Reload the page.");
  authorize(caller.actor, operation.permission);
  const { desk, queries } = caller.workspace;
  return operation.run({ ...runtime, ...caller, desk, queries }, parseInput(operation.input, input));
}
