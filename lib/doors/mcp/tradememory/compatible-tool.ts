import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { accountIdSchema } from "@/lib/core/names";
import { type OwnTool, ownTool } from "@/lib/doors/proxy/own-tool";
import type { Gate } from "@/lib/gate/gate";
import { defineTool, type Tool } from "../tool";

export interface Caller {
  gate: Gate;
  actor: Actor;
  account: string;
}

export interface CompatibleTool {
  onServer: Tool;
  onProxy: OwnTool;
}

/** One of TradeMemory's tools, for both doors. Its arguments name no account: the server adds one, and the proxy has its own. */
export function compatibleTool<Shape extends z.ZodRawShape, Output extends Record<string, unknown>>(tool: {
  name: string;
  title: string;
  description: string;
  effect: "reads" | "records";
  input: Shape;
  output: z.ZodType<Output>;
  handle(caller: Caller, input: z.output<z.ZodObject<Shape>>): Promise<NoInfer<Output>>;
}): CompatibleTool {
  const { effect, handle } = tool;
  const reads = effect === "reads";
  const input = z.strictObject(tool.input);
  const withAccount = input.extend({ account: accountIdSchema }) as z.ZodType<z.output<typeof input> & { account: string }>;
  return {
    onServer: defineTool({
      ...tool,
      permission: reads ? "read" : "propose",
      annotations: { readOnlyHint: reads, destructiveHint: false, idempotentHint: reads, openWorldHint: false },
      input: withAccount,
      // MCP wants an object at the root, which a union of objects does not state.
      output: tool.output.meta({ type: "object" }),
      handle: ({ desk }, { actor, input }) => handle({ gate: desk.gate, actor, account: input.account }, input),
    }),
    onProxy: ownTool({ ...tool, input }),
  };
}
