import type { CallToolResult, McpServer, StandardSchemaWithJSON, ToolAnnotations } from "@modelcontextprotocol/server";
import type { z } from "zod";
import type { Actor, Permission } from "@/lib/core/actor";
import { isRefusal, parseInput } from "@/lib/core/errors";
import { jsonSchemaOf, withReceiptField } from "@/lib/doors/http/openapi";
import { withReceipt } from "@/lib/features/audit/signing/receipt";
import type { McpRuntime } from "./mcp-runtime";

type JsonObject = Record<string, unknown>;

const INTERNAL_ERROR = {
  code: "internal_error",
  message: "The server failed; its log has the cause. Repeat a proposal with the same requestId to learn what became of it.",
};

export interface ToolDefinition<Input, Output> {
  name: string;
  title: string;
  /** For the model: when to call it, and what to do with the answer. */
  description: string;
  /** Decides who is offered the tool. The function that it calls checks again, with the account. */
  permission: Permission;
  annotations: Required<Omit<ToolAnnotations, "title">>;
  /** If it requires `account`, a caller that reaches only one account may leave that out. */
  input: z.ZodType<Input>;
  output: z.ZodType<Output>;
  handle(runtime: McpRuntime, call: { actor: Actor; input: Input }): Promise<Output>;
}

export interface Tool extends Pick<ToolDefinition<never, never>, "name" | "description" | "permission" | "annotations"> {
  /** The JSON Schema of its arguments. */
  input: z.core.JSONSchema.BaseSchema;
  register(server: McpServer, runtime: McpRuntime, actor: Actor): void;
}

/** Describes without checking: `parseInput` checks, so that a fault has the same code and words at every door. */
function published(schema: JsonObject): StandardSchemaWithJSON<JsonObject> {
  const jsonSchema = { input: () => schema, output: () => schema };
  return {
    "~standard": { version: 1, vendor: "countersign", jsonSchema, validate: (value) => ({ value: value as JsonObject }) },
  };
}

const asText = (value: unknown): CallToolResult["content"] => [{ type: "text", text: JSON.stringify(value) }];

function failure(runtime: McpRuntime, tool: string, error: unknown): CallToolResult {
  if (isRefusal(error)) return { isError: true, content: asText({ error: { code: error.code, message: error.message } }) };
  runtime.log.error({ err: error, tool }, "An MCP tool failed");
  return { isError: true, content: asText({ error: INTERNAL_ERROR }) };
}

export const onlyAccountOf = ({ accounts }: Actor): string | undefined => (accounts?.length === 1 ? accounts[0] : undefined);

/** A server is built for each request, so the JSON Schemas are worked out here, once. */
export function defineTool<Input, Output extends JsonObject>(tool: ToolDefinition<Input, Output>): Tool {
  const { name, title, description, permission, annotations } = tool;
  const input = jsonSchemaOf(tool.input, "input");
  const withoutAccount = { ...input, required: input.required?.filter((key) => key !== "account") };
  const outputSchema = published(withReceiptField(jsonSchemaOf(tool.output, "output")));

  return {
    name,
    description,
    permission,
    annotations,
    input,
    register(server, runtime, actor) {
      const account = input.required?.includes("account") ? onlyAccountOf(actor) : undefined;
      const inputSchema = published(account ? withoutAccount : input);
      server.registerTool(name, { title, description, annotations, inputSchema, outputSchema }, async (given) => {
        try {
          const parsed = parseInput(tool.input, account ? { account, ...given } : given);
          const result: JsonObject = await withReceipt(runtime.desk.db, await tool.handle(runtime, { actor, input: parsed }));
          return { content: asText(result), structuredContent: result };
        } catch (error) {
          return failure(runtime, name, error);
        }
      });
    },
  };
}
