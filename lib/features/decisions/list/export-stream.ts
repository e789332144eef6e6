import type { z } from "zod";
import type { ExportPage, ExportRow } from "./export-page";
import { type DecisionFilter, selectionSchema } from "./list-decisions";
import { exportFormatSchema, streamRows } from "./stream-rows";

export const exportSchema = selectionSchema.extend({ format: exportFormatSchema });

const COLUMNS = [
  "id",
  "at",
  "account",
  "evidence",
  "kind",
  "requestId",
  "agent",
  "strategy",
  "model",
  "actionType",
  "symbol",
  "side",
  "qty",
  "mandateVersion",
  "verdict",
  "codes",
  "flags",
  "orderStatus",
  "holdStatus",
  "summary",
  "rationale",
  "noTradeReason",
] satisfies (keyof ExportRow)[];

export const streamExport = (
  readPage: (filter: DecisionFilter) => Promise<ExportPage>,
  { format, ...selection }: z.output<typeof exportSchema>,
): Promise<ReadableStream<Uint8Array>> =>
  streamRows((paging) => readPage({ ...selection, ...paging }), format, { columns: COLUMNS });
