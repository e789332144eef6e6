import type { McpServer, StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { can, onlyAccountOf } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { failureFor } from "@/lib/doors/common/failure";
import { type JsonSchema, jsonSchemaOf, withReceiptField } from "@/lib/doors/common/json-schema";
import { toolError, toolResult } from "@/lib/doors/common/tool-result";
import { API_OPERATIONS } from "@/lib/doors/operations";
import { type Context, type McpOffer, type Operation, runNotingCall } from "@/lib/doors/operations/operation";
import { TRADEMEMORY_OPERATIONS } from "@/lib/doors/tradememory";
import { withReceipt } from "@/lib/features/audit/signing/receipt";
import { outputForModel, resultForModel } from "./margin-cash";

export interface Tool extends McpOffer {
  operation: Operation;
  input: JsonSchema;
  output: JsonSchema;
}

/** A server is built for each request, so the JSON Schemas are worked out here, once. */
export const TOOLS: readonly Tool[] = [...API_OPERATIONS, ...TRADEMEMORY_OPERATIONS].flatMap((operation) => {
  const { mcp, input } = operation;
  if (!mcp) return [];
  return {
    ...mcp,
    operation,
    input: jsonSchemaOf(input, "input"),
    output: withReceiptField(jsonSchemaOf(outputForModel(operation), "output")),
  };
});

/** Describes without checking: `parseInput` checks, so that a fault has the same code and words at every door. */
function published(schema: JsonSchema): StandardSchemaWithJSON<object> {
  const jsonSchema = { input: () => schema, output: () => schema };
  return { "~standard": { version: 1, vendor: "countersign", jsonSchema, validate: (value) => ({ value: value as object }) } };
}

/** Offers the tools that the caller may use. A caller that reaches only one account may leave out a required `account`. */
export function registerTools(server: McpServer, context: Context): void {
  const { actor, desk, log } = context;
  for (const { name, operation, input, output, ...listing } of TOOLS) {
    if (!can(actor, operation.permission)) continue;
    const account = input.required?.includes("account") ? onlyAccountOf(actor) : undefined;
    const inputSchema = published(account ? { ...input, required: input.required?.filter((key) => key !== "account") } : input);
    server.registerTool(name, { ...listing, inputSchema, outputSchema: published(output) }, async (given) => {
      try {
        const result = await runNotingCall(
          operation,
          context,
          parseInput(operation.input, account ? { account, ...given } : given),
        );
        return toolResult(await withReceipt(desk.db, resultForModel(operation, result as object)));
      } catch (error) {
        return toolError({ error: failureFor(error, log, { tool: name }) });
      }
    });
  }
}
