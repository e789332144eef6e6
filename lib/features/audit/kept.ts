import { parseInput, refusal } from "@/lib/core/errors";
import type { Checkpoint, Receipt } from "./signing/format";
import { checkpointSchema, receiptSchema } from "./verify/line-schemas";

function parseLine(line: string, place: string): unknown {
  try {
    return JSON.parse(line);
  } catch (error) {
    throw refusal("invalid_input", `${place}: expected a receipt or a checkpoint, as JSON on one line.`, error);
  }
}

/** Pasted text, with a receipt or a checkpoint on each line. */
export function parseKept(text: string): { receipts: Receipt[]; checkpoints: Checkpoint[] } {
  const receipts: Receipt[] = [];
  const checkpoints: Checkpoint[] = [];
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    const place = `Line ${index + 1}`;
    const value = parseLine(line.trim(), place);
    if (value instanceof Object && "head" in value) checkpoints.push(parseInput(checkpointSchema, value, place));
    else receipts.push(parseInput(receiptSchema, value, place));
  }
  return { receipts, checkpoints };
}
