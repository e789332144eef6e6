import { z } from "zod";
import { SIDES } from "@/lib/core/action";
import { ACTIVITY_KINDS, ACTIVITY_TYPES } from "@/lib/core/messages/activity";
import { EVIDENCE_LEVELS } from "@/lib/core/names";
import { VERDICTS } from "@/lib/core/verdict";
import type { Page } from "./position";

const text = z.string().nullable();

export const activityItemSchema = z.object({
  id: z.string().describe("The `seq` of its event. An unwatched period has none, and is `unwatched-N`."),
  at: z.string().describe("When it happened: by the venue's clock for a fill, charge, transfer or split."),
  until: text.describe("The end of an unwatched period that is over."),
  kind: z.enum(ACTIVITY_KINDS),
  type: z.enum(ACTIVITY_TYPES),
  account: text,
  group: text.describe("Set, in place of `account`, for a group's own event."),
  evidence: z.enum(EVIDENCE_LEVELS).nullable(),
  summary: z.string(),
  author: text.describe("The user, key or agent that did it. An agent key is told only who made a decision."),
  note: text,
  symbol: text,
  side: z.enum(SIDES).nullable(),
  qty: text,
  price: text,
  amount: text.describe("What a charge, a transfer or an unexplained change added to the account."),
  net: text.describe("Of the trade that this fill closed, after fees and charges."),
  currency: text,
  verdict: z.enum(VERDICTS).nullable().describe("Of a decision, as it now stands."),
  decisionId: text,
});

/** `path` is its trace or page in the console. */
export type ActivityItem = z.output<typeof activityItemSchema> & { path: string };

export const BLANK = {
  until: null,
  account: null,
  group: null,
  evidence: null,
  author: null,
  note: null,
  symbol: null,
  side: null,
  qty: null,
  price: null,
  amount: null,
  net: null,
  currency: null,
  verdict: null,
  decisionId: null,
} satisfies Partial<ActivityItem>;

/** For a reader outside the console, to whom a path alone leads nowhere. */
export const withUrls = (
  { items, nextCursor }: Page<ActivityItem>,
  publicUrl: string,
): Page<Omit<ActivityItem, "path"> & { url: string }> => ({
  items: items.map(({ path, ...item }) => ({ ...item, url: publicUrl + path })),
  nextCursor,
});
