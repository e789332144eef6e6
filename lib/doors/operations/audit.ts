import { z } from "zod";
import { refusal } from "@/lib/core/errors";
import { accountIdSchema, labelSchema } from "@/lib/core/names";
import { addTarget, removeTarget } from "@/lib/features/audit/publish/targets";
import { signLog } from "@/lib/features/audit/signing/days";
import { rotateKey } from "@/lib/features/audit/signing/rotate";
import { setTimestamping, stampNow, timestampingSchema } from "@/lib/features/audit/timestamps/set-timestamping";
import { type AuditRecord, auditRecordSchema, type RecordRef, TRAIL_FIELDS } from "@/lib/features/audit/trail/record";
import { confirmationSchema, confirmClock } from "@/lib/features/clock/confirm";
import { type Context, consoleOperation, type Operation, operation, ownGate, Streamed } from "./operation";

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

const nothing = z.strictObject({});
const idSchema = z.strictObject({ id: labelSchema });

export const AUDIT_OPERATIONS = {
  exportAudit: exportAs("json", "/audit/export"),
  exportAuditLines: exportAs("jsonl", "/audit/export-jsonl"),
  verifyLog: consoleOperation({
    permission: "read",
    input: z.strictObject({ kept: z.string().max(100_000) }),
    run: async ({ audits, workspace: { id, database, signer }, actor }, { kept }) =>
      audits.verify({ id, database, signer }, actor, kept),
  }),
  cancelVerification: consoleOperation({
    permission: "read",
    input: idSchema,
    run: ({ audits, actor }, { id }) => audits.cancel(actor, id),
  }),
  signLog: consoleOperation({
    permission: "read",
    input: nothing,
    run: ({ desk, workspace, actor }) => signLog(desk, workspace.signer, actor),
  }),
  rotateSigningKey: consoleOperation({
    permission: "administer",
    input: nothing,
    run: ({ desk, workspace, actor }) => rotateKey(desk.store, workspace.signer, desk.gate.clock, actor),
  }),
  addPublishTarget: consoleOperation({
    permission: "administer",
    input: z.strictObject({ address: z.string() }),
    run({ desk, workspace, actor }, { address }) {
      if (workspace.kind !== "own") throw refusal("invalid_input", "Only your own log's checkpoints can be published.");
      return addTarget(desk.store, desk.gate.clock, actor, address);
    },
  }),
  removePublishTarget: consoleOperation({
    permission: "administer",
    input: idSchema,
    run: ({ desk, actor }, { id }) => removeTarget(desk.store, desk.gate.clock, actor, id),
  }),
  setTimestamping: consoleOperation({
    permission: "administer",
    input: timestampingSchema,
    run: ({ workspace, actor }, choice) => setTimestamping(ownGate(workspace, "Timestamps"), actor, choice),
  }),
  confirmClock: consoleOperation({
    permission: "operate",
    input: confirmationSchema,
    run: ({ desk, actor }, input) => confirmClock(desk.gate, actor, input),
  }),
  stampNow: consoleOperation({
    permission: "administer",
    input: nothing,
    run: ({ workspace, actor }) => stampNow(ownGate(workspace, "Timestamps"), actor),
  }),
};
