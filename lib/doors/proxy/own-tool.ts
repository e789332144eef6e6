import type { Tool } from "@modelcontextprotocol/client";
import type { z } from "zod";
import { parseInput } from "@/lib/core/errors";
import { jsonSchemaOf } from "@/lib/doors/common/json-schema";
import type { Session } from "./session";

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
