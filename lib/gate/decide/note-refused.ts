import { type Actor, authorize } from "@/lib/core/actor";
import type { Gate } from "../gate";
import { keptText, MAX_KEPT_ARGUMENT_CHARACTERS } from "./note-shown";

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
  await gate.transact(call.account, (draft) =>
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
