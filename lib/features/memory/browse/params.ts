import { z } from "zod";
import { MEMORY_KINDS } from "@/lib/core/memory/item";
import { accountIdSchema, proseSchema } from "@/lib/core/names";
import { iso, msOf } from "@/lib/core/time";

const asOf = z.iso
  .datetime({ offset: true, abort: true, error: "expected a time such as 2026-03-02T15:00:00Z" })
  .overwrite((time) => iso(msOf(time)))
  .optional();
const before = z.coerce.number().int().min(1).optional();

export const memoryFilterSchema = z.strictObject({
  q: proseSchema(200).optional(),
  account: accountIdSchema.optional(),
  kind: z.enum([...MEMORY_KINDS, "claim"]).optional(),
  state: z.enum(["current", "lapsed"]).optional(),
  asOf,
  before,
});
export type MemoryFilter = z.output<typeof memoryFilterSchema>;

/** `before` pages the decisions that used the item. */
export const itemViewSchema = z.object({ asOf, before });
export type ItemView = z.output<typeof itemViewSchema>;
