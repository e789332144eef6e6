import { z } from "zod";
import { accountIdSchema } from "@/lib/core/names";
import { type AuditRecord, auditRecordSchema, type RecordRef, TRAIL_FIELDS } from "@/lib/features/audit/trail/record";
import { type Context, type Operation, operation, Streamed } from "./operation";

const MAX_RECORDS = 100_000;
/** A page is received and spelled on the gate's thread, and an order that arrives meanwhile waits for it. */
const RECORDS_PER_PAGE = 20;
const CONTENT_TYPES = { json: "application/json", jsonl: "application/x-ndjson" } as const;
type Format = keyof typeof CONTENT_TYPES;

const querySchema = z.strictObject({
  ...TRAIL_FIELDS,
  account: accountIdSchema.optional().describe("By default, every account that the key reaches."),
  limit: z.coerce.number().int().min(1).max(MAX_RECORDS).default(1000),
  format: z.enum(["json", "jsonl"]).optional(),
});

async function* pagesOf({ queries, actor }: Context, refs: RecordRef[]): AsyncGenerator<AuditRecord[]> {
  for (let at = 0; at < refs.length; at += RECORDS_PER_PAGE) {
    yield await queries.run("readAuditRecords", actor, refs.slice(at, at + RECORDS_PER_PAGE));
  }
}

async function* write(format: Format, pages: AsyncIterable<AuditRecord[]>): AsyncGenerator<string> {
  let count = 0;
  const asElement = (json: string): string => (count++ === 0 ? json : `,${json}`);
  const asLine = (json: string): string => `${json}\n`;
  if (format === "json") yield "[";
  for await (const page of pages) {
    yield page.map((record) => (format === "json" ? asElement : asLine)(JSON.stringify(record))).join("");
  }
  if (format === "json") yield "]";
}

function exportAs(usual: Format, path: string): Operation<typeof querySchema> & { console?: false } {
  return operation<typeof querySchema, unknown>({
    permission: "read",
    input: querySchema,
    output: usual === "json" ? z.array(auditRecordSchema) : auditRecordSchema,
    http: {
      method: "GET",
      path,
      alsoAtRoot: true,
      summary: `Export decisions and closed trades as TradeMemory's records, newest first, in ${usual === "json" ? "an array" : "lines"}.`,
      streams: CONTENT_TYPES[usual],
    },
    async run(context, { format = usual, ...filter }) {
      // Chosen at once, so that a refusal comes before any byte, and what arrives meanwhile shifts no page.
      const refs = await context.queries.run("findAuditRecords", context.actor, filter);
      return new Streamed(CONTENT_TYPES[format], write(format, pagesOf(context, refs)));
    },
  });
}

export const AUDIT_EXPORT_OPERATIONS = {
  exportAudit: exportAs("json", "/audit/export"),
  exportAuditLines: exportAs("jsonl", "/audit/export-jsonl"),
};
