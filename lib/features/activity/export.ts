import type { z } from "zod";
import { exportFormatSchema, streamRows } from "@/lib/features/decisions";
import { type ActivityFilter, activityFilterSchema } from "./filter";
import { type ActivityItem, activityItemSchema, withUrls } from "./item";
import type { Page } from "./position";

export const activityExportSchema = activityFilterSchema
  .omit({ cursor: true, limit: true })
  .extend({ format: exportFormatSchema });

export const streamActivity = (
  readPage: (filter: ActivityFilter) => Promise<Page<ActivityItem>>,
  { format, ...selection }: z.output<typeof activityExportSchema>,
  publicUrl: string,
): Promise<ReadableStream<Uint8Array>> =>
  streamRows(async (paging) => withUrls(await readPage({ ...selection, ...paging }), publicUrl), format, {
    columns: [...activityItemSchema.keyof().options, "url"],
    figures: ["amount", "net"],
  });
