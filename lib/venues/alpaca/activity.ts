import { z } from "zod";
import type { DecimalText } from "@/lib/core/decimal";
import { type IsoTime, plusSeconds } from "@/lib/core/time";
import type { Activity, Fill } from "@/lib/core/venue-read";
import type { Api } from "./http";
import type { Lineage } from "./lineage";
import { sideOf } from "./orders";
import { splitsOf } from "./splits";
import { amount, time } from "./wire";

const PAGE_SIZE = 100;
const MAX_PAGES = 10;
/** A fill can be listed later than one that followed it, so the cursor stays this far behind. */
const OVERLAP_SECONDS = 600;

export const fillSchema = z.object({
  activity_type: z.literal("FILL"),
  id: z.string(),
  order_id: z.string(),
  transaction_time: time,
  side: z.string(),
  qty: amount,
  price: amount,
});
const splitSchema = z.object({
  activity_type: z.literal("SPLIT"),
  id: z.string(),
  symbol: z.string(),
  date: time,
  created_at: time.nullish(),
  qty: amount.nullish(),
  activity_sub_type: z.string().nullish(),
});
const pageSchema = z.array(z.discriminatedUnion("activity_type", [fillSchema, splitSchema]));
type Line = z.output<typeof pageSchema>[number];

export interface ActivityPages {
  lines: Line[];
  since: IsoTime;
  /** False if there is more than one read can take. */
  complete: boolean;
}

const timeOf = (line: Line): IsoTime => (line.activity_type === "FILL" ? line.transaction_time : (line.created_at ?? line.date));

/** The cursor is a time. An account starts from its positions, so the first read skips its history. */
export async function fetchActivity(api: Api, cursor: string | null, now: IsoTime): Promise<ActivityPages> {
  const since = cursor ?? plusSeconds(now, -OVERLAP_SECONDS);
  const query = {
    activity_types: "FILL,SPLIT",
    direction: "asc",
    page_size: String(PAGE_SIZE),
    // Alpaca takes whole seconds, and leaves out the one named.
    after: `${plusSeconds(since, -1).slice(0, 19)}Z`,
  };
  const lines: Line[] = [];
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await api.get("/v2/account/activities", pageSchema, { ...query, page_token: lines.at(-1)?.id });
    lines.push(...page);
    if (page.length < PAGE_SIZE) return { lines, since, complete: true };
  }
  return { lines, since, complete: false };
}

export function fillOf(line: z.output<typeof fillSchema>, lineage: Lineage): Fill {
  const origin = lineage.known(line.order_id);
  // Booked as someone else's, a fill of ours would never count toward its order.
  if (!origin) throw new Error(`Alpaca's order ${line.order_id} has a fill, and has not been read yet.`);
  const { id, transaction_time: at, qty, price } = line;
  // Alpaca charges fees apart from fills, and cash follows the venue.
  return { kind: "fill", id, at, side: sideOf(line), qty, price, fee: "0", ...origin };
}

export async function activityOf(
  api: Api,
  { lines, since, complete }: ActivityPages,
  { lineage, splitRatios, now }: { lineage: Lineage; splitRatios: Map<string, DecimalText>; now: IsoTime },
  positions: Record<string, DecimalText> | undefined,
): Promise<{ items: Activity[]; cursor: string }> {
  const fills = lines.filter((line) => line.activity_type === "FILL");
  const filledOrderIds = fills.map((fill) => fill.order_id);
  await lineage.trace(api, filledOrderIds);
  const splitLines = lines
    .filter((line) => line.activity_type === "SPLIT")
    .map((line) => ({ ...line, day: line.date, at: timeOf(line), qty: line.qty ?? "0" }));
  const items = [...fills.map((fill) => fillOf(fill, lineage)), ...(await splitsOf(api, splitLines, splitRatios, positions))];

  const horizon = complete ? plusSeconds(now, -OVERLAP_SECONDS) : now;
  const passed = lines.map(timeOf).filter((at) => at <= horizon);
  return { items, cursor: [since, ...passed].sort().at(-1) ?? since };
}
