import { z } from "zod";
import { labelSchema } from "@/lib/core/names";

const HAS_TIME_WITHOUT_ZONE = /T[\d:.]+$/;

/** TradeMemory's clients send dates, and times without a zone, which are UTC. */
const moment = z
  .string()
  .max(40)
  .transform((given) => given.replace(" ", "T").replace(HAS_TIME_WITHOUT_ZONE, "$&Z"))
  .pipe(
    z.union([z.iso.datetime({ offset: true }), z.iso.date()], {
      error: "expected a date or a time, such as 2026-03-02 or 2026-03-02T15:00:00Z",
    }),
  )
  .transform((given) => new Date(given).toISOString());

export const TRAIL_FIELDS = {
  start: moment.optional().describe("At or after this date or time. Without a zone it is UTC."),
  end: moment.optional().describe("Before this date or time."),
  strategy: labelSchema.optional(),
};

export interface TrailFilter {
  account?: string;
  /** Of a trade or a decision. */
  id?: string;
  start?: string;
  end?: string;
  strategy?: string;
  limit: number;
}

/** A row of `decisions` by its `seq`, or of `trades` by its `key`. */
export interface RecordRef {
  kind: "decision" | "trade";
  key: number;
}

const text = z.string().nullable();
const figure = z.number().nullable();

/** TradeMemory's Trading Decision Record. What was never recorded is null. */
export const auditRecordSchema = z.object({
  record_id: z.string(),
  record_type: z.enum(["decision", "trade"]),
  account: z.string(),
  evidence: z.string(),
  timestamp: z.string().describe("When a decision was made, or a trade closed."),
  agent_id: text,
  model_version: text,
  decision_type: z.enum(["ENTRY", "EXIT", "HOLD", "SKIP"]),
  symbol: text,
  direction: text,
  strategy: text,
  signal_source: z.string(),
  confidence_score: figure,
  market: z.object({ price: figure, session: text, regime: text, atr_h1: figure, atr_d1: figure }),
  memory: z.object({ used: z.array(z.string()) }),
  risk: z.object({ position_size: figure }),
  exit_timestamp: text,
  exit_reason: text,
  pnl: figure,
  pnl_r: figure,
  currency: text,
  hold_duration_minutes: figure,
  decision_id: text,
  verdict: text,
  codes: z.array(z.string()),
  sequence_num: z.number().describe("The event that recorded it."),
  data_hash: z.string().describe("That event's hash."),
});
export type AuditRecord = z.output<typeof auditRecordSchema>;
