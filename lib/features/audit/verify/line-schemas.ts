import { z } from "zod";
import { describeProblems, problemsOf } from "@/lib/core/errors";
import type { ExportLine } from "../signing/format";

const hash = z.string().regex(/^[0-9a-f]{64}$/, "expected 64 lower-case hex digits");
const seq = z.int().positive();
const time = z.iso.datetime({ precision: 3 });
const signature = z.base64().max(100);
const MAX_PROOF_LENGTH = 64;

export const checkpointSchema = z.strictObject({
  v: z.literal(1),
  seq,
  head: hash,
  day: z.iso.date(),
  firstSeq: seq,
  root: hash,
  prevRoot: hash,
  signedAt: time,
  keyId: hash,
  signature,
});

export const keptReceiptSchema = z.object({ seq, hash });

/** Loose about each value, since the hash covers it; strict about keys, since one more would not be covered. */
const eventSchema = z.strictObject({
  seq: z.int(),
  at: z.string(),
  type: z.string(),
  account: z.string().nullable(),
  body: z.looseObject({}),
  prev: z.string(),
  hash: z.string(),
});

const filterSchema = z.strictObject({
  accounts: z.array(z.string()).optional(),
  strategy: z.string().optional(),
  decisionId: z.string().optional(),
  from: z.string().optional(),
  to: z.string().optional(),
});

const keySchema = z.strictObject({
  keyId: hash,
  publicKey: z.string().max(1000),
  endorsedBy: z.strictObject({ keyId: hash, signature }).optional(),
});

const proofSchema = z.strictObject({ eventSeq: seq, checkpointSeq: seq, path: z.array(hash).max(MAX_PROOF_LENGTH) });

const otherSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("header"), format: z.int(), filter: filterSchema.nullable() }),
  z.strictObject({ kind: z.literal("key"), key: keySchema }),
  z.strictObject({ kind: z.literal("content"), hash, value: z.unknown() }),
  z.strictObject({ kind: z.literal("proof"), proof: proofSchema }),
  z.strictObject({ kind: z.literal("checkpoint"), checkpoint: checkpointSchema }),
  z.strictObject({ kind: z.literal("timestamp"), day: z.iso.date(), root: hash, token: z.string() }),
  z.strictObject({ kind: z.literal("end"), events: z.int().nonnegative() }),
]);

/** Gives back the very value that it was given, so that what is hashed is what was read. */
export function asExportLine(value: unknown): ExportLine {
  const isOther = typeof value === "object" && value !== null && "kind" in value;
  const { error } = (isOther ? otherSchema : eventSchema).safeParse(value);
  if (error) throw new Error(describeProblems(problemsOf(error)));
  return value as ExportLine;
}
