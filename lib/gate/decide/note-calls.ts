import { type Actor, authorize } from "@/lib/core/actor";
import { messageOf, parseInput, refusal } from "@/lib/core/errors";
import { labelSchema } from "@/lib/core/names";
import { type ShownFacts, shownFactsSchema } from "@/lib/core/state/as-shown";
import { startOf } from "@/lib/core/wording";
import type { Gate } from "../gate";
import { admitForExit, transactOnQuota } from "../quota";

export const MAX_KEPT_ARGUMENT_CHARACTERS = 20_000;
export const MAX_KEPT_REPLY_CHARACTERS = 1_000_000;

export interface ReadingCall {
  account: string;
  tool: string;
  args: unknown;
  /** Text, or any JSON value. */
  reply: unknown;
  facts?: ShownFacts;
}

/** Kept as text, so that whatever a broker answers can be hashed, and a long answer can be cut. */
function keptText(value: unknown, field: string, limit: number): { text: string; cut: boolean } {
  try {
    const whole = typeof value === "string" ? value : JSON.stringify(value ?? null);
    return { text: startOf(whole, limit), cut: whole.length > limit };
  } catch (error) {
    throw refusal("invalid_input", `${field}: it cannot be stored as JSON (${messageOf(error)}).`);
  }
}

/** Records a reading call that was answered for an agent. Await it before the agent is given the reply. */
export async function noteShown(gate: Gate, actor: Actor, call: ReadingCall): Promise<void> {
  authorize(actor, "propose", call.account);
  const tool = parseInput(labelSchema, call.tool, "tool");
  const facts = parseInput(shownFactsSchema, call.facts ?? {}, "facts");
  const args = keptText(call.args ?? {}, "args", MAX_KEPT_ARGUMENT_CHARACTERS);
  const reply = keptText(call.reply, "reply", MAX_KEPT_REPLY_CHARACTERS);
  await gate.load(call.account);
  await gate.transact(call.account, async (draft) => {
    // Past the quota, the facts that an order is held against are kept without the text.
    const { overQuota } = await admitForExit(gate, actor, draft);
    draft.emit("reading.shown", {
      agent: actor.name,
      tool,
      args: draft.keep(overQuota ? "" : args.text),
      reply: draft.keep(overQuota ? "" : reply.text),
      cut: overQuota || args.cut || reply.cut,
      facts,
    });
  });
}

const MAX_NAME_CHARACTERS = 80;
const MAX_REASON_CHARACTERS = 1000;

export interface RefusedCall {
  account: string;
  /** As the agent wrote it, so any text. */
  tool: string;
  args: unknown;
  code: string;
  reason: string;
}

const oneLine = (text: string, limit: number): string => text.slice(0, limit).replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, "\uFFFD");

/** Records a call that a proxy turned down itself, and of which no decision would tell. */
export async function noteRefused(gate: Gate, actor: Actor, call: RefusedCall): Promise<void> {
  authorize(actor, "propose", call.account);
  const args = keptText(call.args ?? {}, "args", MAX_KEPT_ARGUMENT_CHARACTERS);
  await gate.load(call.account);
  await transactOnQuota(gate, actor, call.account, (draft) =>
    draft.emit("call.refused", {
      agent: actor.name,
      tool: oneLine(call.tool, MAX_NAME_CHARACTERS),
      args: draft.keep(args.text),
      cut: args.cut,
      code: call.code,
      reason: oneLine(call.reason, MAX_REASON_CHARACTERS),
    }),
  );
}
