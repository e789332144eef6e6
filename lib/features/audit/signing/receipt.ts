import { z } from "zod";
import type { Reader } from "@/db/database";
import { readHead } from "@/db/log";
import type { Receipt } from "./format";

export const auditReceiptSchema = z
  .object({ seq: z.number().int().min(1), hash: z.string().regex(/^[0-9a-f]{64}$/, "expected 64 hex digits") })
  .describe("The log's newest event at the time of this reply. Keep it to detect whether the log is later cut or rewritten.");

/**
 * The log's head, whose hash covers all that a call has just stored. It costs one read by primary key.
 * It never rejects: an order that was sent must not be reported as a failure for want of a receipt.
 */
export async function readReceipt(db: Reader): Promise<Receipt | undefined> {
  try {
    const { seq, hash } = await readHead(db);
    return seq > 0 ? { seq, hash } : undefined;
  } catch {
    return undefined;
  }
}

export async function withReceipt<Reply extends object>(db: Reader, reply: Reply): Promise<Reply & { receipt?: Receipt }> {
  const receipt = await readReceipt(db);
  return receipt ? { ...reply, receipt } : reply;
}
