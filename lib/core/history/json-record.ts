import type { z } from "zod";
import { problemsOf, type Refusal, refusal } from "../errors";

export interface JsonRecord {
  value: Record<string, unknown>;
  /** The line of the record, or of one of its fields. It is slow, being meant for errors. */
  lineOf(field?: string): number;
}

/** A record's "line" is its place among those read. */
export const asRecords = (values: readonly Record<string, unknown>[]): JsonRecord[] =>
  values.map((value, index) => ({ value, lineOf: () => index + 1 }));

export function recordFault(fileName: string, record: JsonRecord, field: string, message: string): Refusal {
  return refusal("invalid_input", `${fileName}, line ${record.lineOf(field)}: ${field}: ${message}.`);
}

/** Refuses with the line and the field at fault. `kind` is what the record should be, such as "a Hyperliquid fill". */
export function parseRecord<Schema extends z.ZodType>(
  schema: Schema,
  record: JsonRecord,
  fileName: string,
  kind: string,
): z.output<Schema> {
  const result = schema.safeParse(record.value);
  if (result.success) return result.data;
  const [problem] = problemsOf(result.error);
  const field = String(problem?.path[0]);
  const found = JSON.stringify(record.value[field])?.slice(0, 60);
  throw recordFault(
    fileName,
    record,
    field,
    found ? `${problem?.message}, but found ${found}` : `is missing, and ${kind} has it`,
  );
}
