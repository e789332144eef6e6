import type { ToolAnnotations } from "@modelcontextprotocol/server";
import type { z } from "zod";
import { type Actor, can, type Permission } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { ApiRuntime, ConsoleServices } from "@/lib/doors/runtime/runtime";
import type { Workspace } from "@/lib/doors/runtime/workspace";
import { noteCall } from "@/lib/features/alerts";
import type { PackedModel } from "@/lib/gate/decide/propose";
import type { Gate } from "@/lib/gate/gate";

/** What an operation works on, whichever door it came through. In the console, `desk` and `queries` are the open workspace's. */
export interface Context extends ApiRuntime {
  actor: Actor;
  /** The model text of a large proposal, which the door has taken out of the input. */
  packedModel?: PackedModel;
}

export interface HttpOffer {
  method: "GET" | "POST";
  /** Under /api/v1. A segment such as `{id}` fills that field of the input; the body or the query fills the rest. */
  path: string;
  summary: string;
  maxBodyBytes?: number;
  /** Answered without the prefix too, where TradeMemory has it. */
  alsoAtRoot?: boolean;
  /** The usual media type of an operation that answers with a `Streamed`. */
  streams?: string;
  /** The name of its method in the TypeScript client. The client retries, so the operation must be safe to repeat. */
  client?: string;
}

export interface McpOffer {
  name: string;
  title: string;
  /** For the model: when to call it, and what to do with the answer. */
  description: string;
  annotations: Required<Omit<ToolAnnotations, "title">>;
}

export const READS = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false } as const;
export const WRITES = { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false } as const;

export interface Operation<Input extends z.ZodType = z.ZodType, Output = unknown> {
  /** A door checks it before it reads the input. The verb that `run` calls checks it again, with the account. */
  permission: Permission;
  input: Input;
  output: z.ZodType<Output>;
  http?: HttpOffer;
  mcp?: McpOffer;
  /** Whether a component may run it with `useAction`. */
  console?: boolean;
  /** Whether `countersign call` may run it. */
  command?: boolean;
  run(context: Context, input: z.output<Input>): Promise<NoInfer<Output>>;
}

const AGENT: Actor = { name: "agent", role: "agent", accounts: null };

/** An operation for any of the doors. A model is the party being limited, so MCP offers only what an agent's key may do. */
export function operation<Input extends z.ZodType, Output, InConsole extends boolean = false>(
  definition: Operation<Input, Output> & { console?: InConsole } & ({ permission: "read" | "propose" } | { mcp?: never }),
): Operation<Input, Output> & { console?: InConsole } {
  const { mcp, permission }: Operation<Input, Output> = definition;
  if (mcp && !can(AGENT, permission))
    throw new Error(`MCP cannot offer "${mcp.name}", because an agent does not have the permission "${permission}".`);
  return definition;
}

const accountIn = (value: unknown): string | undefined =>
  typeof value === "object" && value !== null && "account" in value && typeof value.account === "string"
    ? value.account
    : undefined;

/** For the doors that agents use. A call that names only a decision counts for the account in its answer. */
export async function runNotingCall<Output>(
  { run }: Operation<z.ZodType, Output>,
  context: Context,
  input: unknown,
): Promise<Output> {
  noteCall(context.desk.gate, context.actor, accountIn(input));
  const output = await run(context, input);
  noteCall(context.desk.gate, context.actor, accountIn(output));
  return output;
}

export interface ConsoleContext extends Context, ConsoleServices {
  workspace: Workspace;
  headers: Headers;
}

export interface ConsoleOperation<Input extends z.ZodType = z.ZodType, Output = unknown>
  extends Pick<Operation<Input>, "permission" | "input"> {
  console: true;
  run(context: ConsoleContext, input: z.output<Input>): Promise<Output>;
}

/** An operation for the console alone. Its result is not published, so it needs no schema, but it must be plain data. */
export function consoleOperation<Input extends z.ZodType, Output>(
  definition: Omit<ConsoleOperation<Input, Output>, "console">,
): ConsoleOperation<Input, Output> {
  return { ...definition, console: true };
}

/** For things that reach outside the server, which the demo or a scenario must not set up. */
export function ownGate({ kind, desk }: Workspace, things: string): Gate {
  if (kind !== "own") throw refusal("forbidden", `${things} belong to your own data. Leave this workspace first.`);
  return desk.gate;
}

/** A reply too long to hold. Each chunk is made only when the reader has taken the one before. */
export class Streamed {
  constructor(
    readonly contentType: string,
    readonly chunks: AsyncIterable<string>,
  ) {}
}
