import { z } from "zod";
import { accountIdSchema } from "@/lib/core/names";
import { type Operation, operation, READS } from "@/lib/doors/operations/operation";
import { auditReceiptSchema } from "@/lib/features/audit/signing/receipt";
import { auditRecordSchema, TRAIL_FIELDS } from "@/lib/features/audit/trail/record";
import { nullableNumber, nullableText, optional, strategy } from "./fields";

const MAX_RECORDS = 200;

const recordId = z.string().min(1).max(512).describe("A closed trade's id, or a decision's.");
const seq = optional(z.number().int().min(1));

const exportAuditTrail = operation({
  permission: "read",
  mcp: {
    name: "export_audit_trail",
    title: "Export the audit trail",
    description:
      "Gives the account's decisions and closed trades, newest first, each with the hash of the event that recorded it.",
    annotations: READS,
  },
  input: z.strictObject({
    account: accountIdSchema,
    trade_id: optional(recordId),
    strategy: optional(strategy),
    start: optional(TRAIL_FIELDS.start),
    end: optional(TRAIL_FIELDS.end),
    limit: z.number().int().min(1).max(MAX_RECORDS).default(50),
  }),
  output: z.object({ records: z.array(auditRecordSchema), count: z.number() }),
  async run({ queries, actor }, { trade_id: id, ...filter }) {
    const records = await queries.run("readAuditRecords", actor, await queries.run("findAuditRecords", actor, { ...filter, id }));
    return { records, count: records.length };
  },
});

const verifyAuditHash = operation({
  permission: "read",
  mcp: {
    name: "verify_audit_hash",
    title: "Verify one record",
    description:
      "Checks that a trade or a decision is still as the log recorded it. Read `verified`, and `reason` if it is false.",
    annotations: READS,
  },
  input: z.strictObject({ account: accountIdSchema, trade_id: recordId }),
  output: z.object({
    trade_id: z.string(),
    stored_hash: nullableText,
    recomputed_hash: nullableText,
    verified: z.boolean(),
    reason: nullableText,
    chain_entry: z
      .object({ sequence_num: z.number(), prev_hash: z.string(), data_hash: z.string(), chained_at: z.string() })
      .nullable(),
  }),
  async run({ queries, actor }, { account, trade_id }) {
    const { event, recomputed, fault } = await queries.run("checkAuditRecord", actor, { account, id: trade_id });
    return {
      trade_id,
      stored_hash: event?.hash ?? null,
      recomputed_hash: recomputed,
      verified: fault === null,
      reason: fault,
      chain_entry: event && { sequence_num: event.seq, prev_hash: event.prev, data_hash: event.hash, chained_at: event.at },
    };
  },
});

const verifyAuditChain = operation({
  permission: "read",
  mcp: {
    name: "verify_audit_chain",
    title: "Verify the log's chain",
    description:
      "Hashes the log's events again and follows their links. Give the `receipt` of an earlier reply as `kept_receipt` to " +
      "learn also whether the log was cut or rebuilt since.",
    annotations: READS,
  },
  input: z.strictObject({ from_seq: seq, to_seq: seq, kept_receipt: optional(auditReceiptSchema) }),
  output: z.object({ verified: z.boolean(), checked_count: z.number(), first_break_at: nullableNumber, reason: nullableText }),
  async run({ queries, actor }, { from_seq: from, to_seq: to, kept_receipt: receipt }) {
    const { checked, broken } = await queries.run("checkAuditChain", actor, { from, to, receipt });
    return { verified: !broken, checked_count: checked, first_break_at: broken?.seq ?? null, reason: broken?.reason ?? null };
  },
});

const getDailyRoot = operation({
  permission: "read",
  mcp: {
    name: "get_daily_root",
    title: "Verify a day's root",
    description: "Gives the Merkle root of a UTC day that has ended, and computes it again from the day's events.",
    annotations: READS,
  },
  input: z.strictObject({
    date: z.iso.date({ error: "expected a date such as 2026-03-02" }),
    rebuild: optional(z.boolean()).describe("Ignored: a stored root is never replaced."),
    request_tsa: optional(z.boolean()).describe("Ignored: only a person turns timestamps on."),
    include_token: optional(z.boolean()),
  }),
  output: z.object({
    date: z.string(),
    verified: z.boolean(),
    reason: nullableText,
    stored_root: nullableText,
    recomputed_root: nullableText,
    root_hash: nullableText,
    prev_root_hash: nullableText,
    record_count: z.number(),
    leaf_count: z.number(),
    first_sequence: nullableNumber,
    last_sequence: nullableNumber,
    has_tsa_token: z.boolean(),
    tsa_token_b64: z.string().optional(),
    rebuilt: z.literal(false),
  }),
  async run({ queries, actor }, { date, include_token }) {
    const { day, recomputed, leaves, token, fault } = await queries.run("checkAuditDay", actor, { date });
    return {
      date,
      verified: fault === null,
      reason: fault,
      stored_root: day?.root ?? null,
      recomputed_root: recomputed,
      root_hash: day?.root ?? null,
      prev_root_hash: day?.prevRoot ?? null,
      record_count: day ? day.lastSeq - day.firstSeq + 1 : 0,
      leaf_count: leaves,
      first_sequence: day?.firstSeq ?? null,
      last_sequence: day?.lastSeq ?? null,
      has_tsa_token: token !== null,
      ...(include_token && token !== null && { tsa_token_b64: token }),
      rebuilt: false as const,
    };
  },
});

/** They run in the query worker, so that a long check never delays an order. */
export const AUDIT_OPERATIONS: readonly Operation[] = [exportAuditTrail, verifyAuditHash, verifyAuditChain, getDailyRoot];
