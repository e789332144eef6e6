import { IANAZone } from "luxon";
import { z } from "zod";
import { accountIdSchema } from "@/lib/core/names";
import { PERIODS } from "./period";

export const reflectionParamsSchema = z.strictObject({
  account: accountIdSchema,
  period: z.enum(PERIODS).default("weekly"),
  date: z.iso
    .date({ error: "expected a date such as 2026-03-02", abort: true })
    .refine((date) => date >= "1900" && date < "9000", "expected a year from 1900 to 8999")
    .optional(),
  timezone: z
    .string()
    .max(64)
    .refine((zone) => IANAZone.isValidZone(zone), "expected a time zone such as America/New_York")
    .default("UTC"),
});
export type ReflectionParams = z.output<typeof reflectionParamsSchema>;
