import { z } from "zod";
import { accountIdSchema } from "@/lib/core/names";
import { accountListSchema } from "@/lib/features/activity/account-records";
import { activityFilterSchema, listFilterSchema } from "@/lib/features/activity/filter";
import { activityItemSchema, withUrls } from "@/lib/features/activity/item";
import {
  accountDetailSchema,
  accountRecordSchema,
  breakRecordSchema,
  fillRecordSchema,
  tradeRecordSchema,
} from "@/lib/features/activity/record-shapes";
import { breakFilterSchema } from "@/lib/features/activity/records";
import { operation } from "./operation";

const pageSchema = <Item extends z.ZodType>(item: Item) => z.object({ items: z.array(item), nextCursor: z.string().nullable() });

/** What a monitor or a back office reads. */
export const RECORD_OPERATIONS = {
  listAccounts: operation({
    permission: "read",
    input: accountListSchema,
    output: pageSchema(accountRecordSchema),
    http: { method: "GET", path: "/accounts", summary: "List accounts by id, with their equity, halts and latches." },
    command: true,
    run: ({ queries, actor, desk }, filter) => queries.run("listAccountRecords", actor, { ...filter, now: desk.gate.now() }),
  }),
  readAccount: operation({
    permission: "read",
    input: z.strictObject({ id: accountIdSchema }),
    output: accountDetailSchema,
    http: {
      method: "GET",
      path: "/accounts/{id}",
      summary: "Read an account's cash, positions and open orders, as last read from its venue.",
    },
    command: true,
    run: ({ queries, actor, desk }, { id }) => queries.run("readAccountRecord", actor, { id, now: desk.gate.now() }),
  }),
  listTrades: operation({
    permission: "read",
    input: listFilterSchema,
    output: pageSchema(tradeRecordSchema),
    http: { method: "GET", path: "/trades", summary: "List closed trades, newest first by when they closed." },
    command: true,
    run: ({ queries, actor }, filter) => queries.run("listClosedTrades", actor, filter),
  }),
  listFills: operation({
    permission: "read",
    input: listFilterSchema,
    output: pageSchema(fillRecordSchema),
    http: {
      method: "GET",
      path: "/fills",
      summary: "List the fills that the gate has booked, newest first by the venue's time.",
    },
    command: true,
    run: ({ queries, actor }, filter) => queries.run("listFills", actor, filter),
  }),
  listBreaks: operation({
    permission: "read",
    input: breakFilterSchema,
    output: pageSchema(breakRecordSchema),
    http: { method: "GET", path: "/breaks", summary: "List breaks, newest first." },
    command: true,
    run: ({ queries, actor }, filter) => queries.run("listBreaks", actor, filter),
  }),
  listActivity: operation({
    permission: "read",
    input: activityFilterSchema,
    output: pageSchema(activityItemSchema.extend({ url: z.string().describe("Its trace or page in the console.") })),
    http: { method: "GET", path: "/activity", summary: "List all that happened to an account, a group or all, newest first." },
    command: true,
    run: async ({ queries, actor, publicUrl }, filter) => withUrls(await queries.run("listActivity", actor, filter), publicUrl()),
  }),
};
