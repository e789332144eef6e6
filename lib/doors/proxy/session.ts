import type { Tool } from "@modelcontextprotocol/client";
import type { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { jsonSchemaOf } from "@/lib/doors/common/json-schema";
import type { Gate } from "@/lib/gate/gate";
import type { Upstream } from "./upstream";

/** One call, by one agent at one account. */
export interface Session {
  gate: Gate;
  actor: Actor;
  account: string;
  upstream: Upstream;
  /** Records that the call, or a part of it, was turned down without a decision. It never rejects. */
  noteRefusal(code: string, reason: string): Promise<void>;
}

const CODE = "unsupported_order";

/** A call that is well formed, but that no action of the gate can stand for. */
export const cannotJudge = (reason: string): Error => Object.assign(new Error(reason), { code: CODE });

export const isCannotJudge = (error: unknown): error is Error & { code: typeof CODE } =>
  error instanceof Error && "code" in error && error.code === CODE;

/** A tool that the proxy answers itself, and so offers even while Alpaca's server is down. */
export interface OwnTool {
  listing: Tool;
  call(session: Session, args: unknown): Promise<object>;
}

export function ownTool<Input>(tool: {
  name: string;
  description: string;
  effect: "reads" | "records" | "trades";
  input: z.ZodType<Input>;
  handle(session: Session, input: Input): Promise<object>;
}): OwnTool {
  const { name, description, effect, input, handle } = tool;
  const annotations = {
    readOnlyHint: effect === "reads",
    destructiveHint: effect === "trades",
    openWorldHint: effect === "trades",
  };
  return {
    listing: { name, description, annotations, inputSchema: jsonSchemaOf(input, "input") as Tool["inputSchema"] },
    call: (session, args) => handle(session, parseInput(input, args)),
  };
}
