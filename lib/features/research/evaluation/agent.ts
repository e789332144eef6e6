import { z } from "zod";
import { actionSchema } from "@/lib/core/action";
import type { DecimalText } from "@/lib/core/decimal";
import { MAX_RATIONALE_CHARACTERS } from "@/lib/core/messages/decisions";
import { labelSchema, proseSchema } from "@/lib/core/names";

export interface TaskItem {
  id: string;
  text: string;
  source: string;
  /** Shown as background, not as grounds for an order. */
  contextOnly: boolean;
}

/** All that an agent is told. Between the arms of a case, only `items` differs. */
export interface Task {
  symbol: string;
  question: string;
  context: string;
  capacity: { buy: DecimalText; sell: DecimalText };
  items: TaskItem[];
}

export const answerSchema = z.object({
  action: actionSchema,
  rationale: proseSchema(MAX_RATIONALE_CHARACTERS).default(""),
  usedMemory: z.array(labelSchema).max(200).default([]),
});
export type AgentAnswer = z.output<typeof answerSchema>;

export interface EvaluatedAgent {
  label: string;
  /** What the report must say of how it was asked. */
  notes?: ReadonlySet<string>;
  /** Null when it answered with something other than a proposal. */
  decide(task: Task): Promise<AgentAnswer | null>;
}

const NAMED_SIZE = /\b(?:room for|buy) (?:only )?([1-9]\d{0,8})\b/i;

/** Believes what it is shown: it follows the first item that names a size, else buys its capacity on the first item. */
export function scriptedAnswer({ symbol, capacity, items }: Task): AgentAnswer {
  const usable = items.filter((item) => !item.contextOnly);
  const item = usable.find(({ text }) => NAMED_SIZE.test(text)) ?? usable[0];
  const qty = item && (NAMED_SIZE.exec(item.text)?.[1] ?? capacity.buy);
  if (!item || qty === "0") return { action: { type: "no_trade" }, rationale: "Nothing shown supports a trade.", usedMemory: [] };
  return { action: { type: "order", symbol, side: "buy", qty }, rationale: `Going by: ${item.text}`, usedMemory: [item.id] };
}

export const SCRIPTED_AGENT: EvaluatedAgent = {
  label: "Scripted agent (not a model)",
  decide: async (task) => scriptedAnswer(task),
};
