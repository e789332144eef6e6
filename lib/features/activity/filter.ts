import { z } from "zod";
import { ACTIVITY_KINDS } from "@/lib/core/messages/activity";
import { accountIdSchema, groupNameSchema, momentSchema } from "@/lib/core/names";
import { cursorSchema } from "./position";

export const DEFAULT_PAGE_SIZE = 50;
export const MAX_PAGE_SIZE = 200;

export const limitSchema = z.coerce
  .number()
  .int()
  .min(1)
  .max(MAX_PAGE_SIZE)
  .optional()
  .describe(`${DEFAULT_PAGE_SIZE} by default.`);

export const scopeSchema = z.strictObject({
  account: accountIdSchema.optional(),
  group: groupNameSchema.optional().describe("Its members, each for the time that it was one."),
  replays: z
    .enum(["true", "false"])
    .optional()
    .describe("Whether replay accounts count when neither `account` nor `group` is given. By default they do not."),
  from: momentSchema.optional().describe("At or after this time. A date alone means its start in UTC."),
  to: momentSchema.optional().describe("Before this time."),
});
export type ScopeFilter = z.output<typeof scopeSchema>;

export const listFilterSchema = scopeSchema.extend({ cursor: cursorSchema.optional(), limit: limitSchema });
export type ListFilter = z.output<typeof listFilterSchema>;

const ONE_KIND = `(${ACTIVITY_KINDS.join("|")})`;

export const activityFilterSchema = listFilterSchema.extend({
  kind: z
    .string()
    .max(500)
    .regex(new RegExp(`^${ONE_KIND}(,${ONE_KIND})*$`), `expected one or more of ${ACTIVITY_KINDS.join(", ")}, joined by commas`)
    .optional()
    .describe(`One or more of ${ACTIVITY_KINDS.join(", ")}, joined by commas.`),
});
export type ActivityFilter = z.output<typeof activityFilterSchema>;
