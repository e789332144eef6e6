import { z } from "zod";
import { daySchema } from "@/lib/core/calendar";
import { accountIdSchema, groupNameSchema } from "@/lib/core/names";

export const REPORT_PERIODS = ["day", "week"] as const;
export type ReportPeriod = (typeof REPORT_PERIODS)[number];

export const reportParamsSchema = z
  .strictObject({
    account: accountIdSchema.optional(),
    group: groupNameSchema.optional(),
    period: z.enum(REPORT_PERIODS).default("day"),
    /** Any day of the period, which is today by default. */
    date: daySchema.optional(),
    /** Of the list that is shown with neither an account nor a group. */
    page: z.coerce.number().int().min(1).max(1_000_000).optional(),
  })
  .refine(({ account, group }) => account === undefined || group === undefined, {
    path: ["group"],
    message: "give an account or a group, not both",
  });
export type ReportParams = z.output<typeof reportParamsSchema>;

export interface SubjectName {
  kind: "account" | "group";
  name: string;
}

export const subjectNamed = ({ account, group }: Pick<ReportParams, "account" | "group">): SubjectName | null =>
  group !== undefined ? { kind: "group", name: group } : account !== undefined ? { kind: "account", name: account } : null;

/** With no subject, it is the list of reports. */
export function reportPath(subject: SubjectName | null, { period, date, page }: Omit<ReportParams, "account" | "group">): string {
  const search = {
    ...(subject && { [subject.kind]: subject.name }),
    period,
    ...(date && { date }),
    ...(page && { page: `${page}` }),
  };
  return `/reports?${new URLSearchParams(search)}`;
}
