import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { accountIdSchema } from "@/lib/core/names";
import { type AuditRecord, auditRecordSchema, type RecordRef, TRAIL_FIELDS } from "@/lib/features/audit/trail/record";
import type { ApiRuntime } from "../api-runtime";
import type { KeyedRoute, Route } from "../route";
import { Streamed } from "../stream";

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

async function* pagesOf({ queries }: ApiRuntime, actor: Actor, refs: RecordRef[]): AsyncGenerator<AuditRecord[]> {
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

function exportRoute(path: string, operationId: string, usual: Format): KeyedRoute<z.output<typeof querySchema>> {
  return {
    method: "GET",
    path,
    alsoAtRoot: true,
    operationId,
    summary: `Export decisions and closed trades as TradeMemory's records, newest first, in ${usual === "json" ? "an array" : "lines"}.`,
    permission: "read",
    input: querySchema,
    streams: CONTENT_TYPES[usual],
    response: usual === "json" ? z.array(auditRecordSchema) : auditRecordSchema,
    async handle(runtime, { actor, input: { format = usual, ...filter } }) {
      // Chosen at once, so that a refusal comes before any byte, and what arrives meanwhile shifts no page.
      const refs = await runtime.queries.run("findAuditRecords", actor, filter);
      return new Streamed(CONTENT_TYPES[format], write(format, pagesOf(runtime, actor, refs)));
    },
  };
}

export const AUDIT_EXPORT_ROUTES: readonly Route[] = [
  exportRoute("/audit/export", "exportAudit", "json"),
  exportRoute("/audit/export-jsonl", "exportAuditLines", "jsonl"),
];
