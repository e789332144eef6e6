import type { z } from "zod";
import { problemsOf, type Refusal, refusal } from "@/lib/core/errors";
import type { JsonRecord } from "@/lib/features/tables";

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
