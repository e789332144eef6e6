import { z } from "zod";
import { pack } from "@/db/contents";
import { contentOf } from "@/lib/core/hash";
import { modelSchema } from "@/lib/core/messages/decisions";
import type { PackedModel } from "@/lib/gate/decide/propose";
import { parseJsonBody } from "./request";

export interface Body {
  value: unknown;
  /** The long parts of a proposal's `model`, which `value` then lacks. */
  packedModel?: PackedModel;
}

/** It may take the buffer over. */
export type LargeBodyParser = (bytes: Buffer) => Promise<Body>;

const toolCallSchema = z.object({ method: z.literal("tools/call"), params: z.object({ arguments: z.unknown() }) });
const withModelSchema = z.object({ requestId: z.string(), action: z.object({}), model: modelSchema });

/** The input of an operation: an HTTP body itself, or the arguments of an MCP call. */
export const inputIn = (body: unknown): unknown => toolCallSchema.safeParse(body).data?.params.arguments ?? body;

/** Does all the work that grows with a proposal's text, so that a worker can do it. A faulty `model` stays, for the door to refuse. */
export function parseLargeBody(bytes: Buffer): Body {
  const value = parseJsonBody(bytes);
  const input = inputIn(value);
  const proposal = withModelSchema.safeParse(input).data;
  if (!proposal) return { value };
  const { name, ...parts } = proposal.model;
  Object.assign(input as object, { model: { name } });
  return { value, packedModel: Object.fromEntries(Object.entries(parts).map(([part, text]) => [part, pack(contentOf(text))])) };
}
