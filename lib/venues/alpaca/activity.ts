import { z } from "zod";
import type { DecimalText } from "@/lib/core/decimal";
import { type IsoTime, msOf, plusDays, plusSeconds, SECOND_MS } from "@/lib/core/time";
import type { Fill, VenueRead } from "@/lib/core/venue-read";
import { type CashLine, cashLineSchema, cashMovesOf, estimatedFeeOf, isCryptoFee, statedFeesOf } from "./cash";
import type { Api, Query } from "./http";
import type { Lineage } from "./lineage";
import { sideOf } from "./orders";
import { splitsOf } from "./splits";
import { amount, time } from "./wire";

const PAGE_SIZE = 100;
const MAX_PAGES = 10;
/** A fill can be listed later than one that followed it, so the cursor stays this far behind. */
const OVERLAP_SECONDS = 600;
const REVIEW = { days: 7, pages: 3, everyMs: 3600 * SECOND_MS, pauseMs: 20 * SECOND_MS };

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
const lineSchema = z.union([z.discriminatedUnion("activity_type", [fillSchema, splitSchema]), cashLineSchema]);
type Line = z.output<typeof lineSchema>;

const isFill = (line: Line): line is z.output<typeof fillSchema> => line.activity_type === "FILL";
const isSplit = (line: Line): line is z.output<typeof splitSchema> => line.activity_type === "SPLIT";
const isCash = (line: Line): line is CashLine => !isFill(line) && !isSplit(line);

/** Stored as its parts, with a space between them. */
interface Cursor {
  since: IsoTime;
  /** Where a backlog goes on. The list is not in the order of its lines' times, so no time can mark that place. */
  pageToken?: string;
}

/** Alpaca takes whole seconds, and leaves out the one named. */
export const justBefore = (at: IsoTime): string => `${plusSeconds(at, -1).slice(0, 19)}Z`;

/** `complete` is false if there are more than `maxPages`. */
export async function fetchLines<Item extends { id: string }>(
  api: Api,
  schema: z.ZodType<Item>,
  query: Query,
  maxPages: number,
): Promise<{ lines: Item[]; complete: boolean }> {
  const lines: Item[] = [];
  for (let pages = 0; pages < maxPages; pages++) {
    const place = { page_size: String(PAGE_SIZE), page_token: lines.at(-1)?.id ?? query.page_token };
    const page = await api.get("/v2/account/activities", z.array(schema), { direction: "asc", ...query, ...place });
    lines.push(...page);
    if (page.length < PAGE_SIZE) return { lines, complete: true };
  }
  return { lines, complete: false };
}

export interface ActivityPages {
  lines: Line[];
  cursor: Cursor;
  /** False if there is more than one read can take. */
  complete: boolean;
}

/** Every type in one list. `after` goes by when a line was created, whatever day it is dated. */
export async function fetchActivity(api: Api, cursor: string | null, now: IsoTime): Promise<ActivityPages> {
  // An account starts from its balances, so the first read skips its history.
  const [since = plusSeconds(now, -OVERLAP_SECONDS), pageToken] = cursor?.split(" ") ?? [];
  const pages = await fetchLines(api, lineSchema, { after: justBefore(since), page_token: pageToken }, MAX_PAGES);
  return { ...pages, cursor: { since, pageToken } };
}

/** Cash lines that the cursor has passed, since one can appear late or be cancelled. */
async function fetchEarlierCash(api: Api, now: IsoTime): Promise<CashLine[]> {
  const query = { category: "non_trade_activity", direction: "desc", after: justBefore(plusDays(now, -REVIEW.days)) };
  const { lines } = await fetchLines(api, lineSchema, query, REVIEW.pages);
  // An old crypto fee was booked with its fill, and must not be taken for the cause of a new fall.
  return lines.filter(isCash).filter((line) => !isCryptoFee(line));
}

export type CashReview = (api: Api, cash: DecimalText, pages: ActivityPages, now: IsoTime) => Promise<CashLine[]>;

/** Fetches the earlier cash lines when the cash has changed with no new line to show for it, and otherwise once an hour. */
export function createCashReview(startMs: number): CashReview {
  let last: { cash: DecimalText; ids: Set<string> } | null = null;
  let [reviewedMs, isWanted] = [startMs, false];
  return async (api, cash, { lines }, now) => {
    isWanted ||= last !== null && last.cash !== cash && lines.every(({ id }) => last?.ids.has(id));
    last = { cash, ids: new Set(lines.map(({ id }) => id)) };
    if (Math.abs(msOf(now) - reviewedMs) < (isWanted ? REVIEW.pauseMs : REVIEW.everyMs)) return [];
    reviewedMs = msOf(now);
    const earlier = await fetchEarlierCash(api, now);
    isWanted = false;
    return earlier;
  };
}

export function fillOf(line: z.output<typeof fillSchema>, lineage: Lineage): Fill {
  const origin = lineage.known(line.order_id);
  // Booked as someone else's, a fill of ours would never count toward its order.
  if (!origin) throw new Error(`Alpaca's order ${line.order_id} has a fill, and has not been read yet.`);
  const { id, transaction_time: at, qty, price } = line;
  const fill = { kind: "fill", id, at, side: sideOf(line), qty, price, ...origin } as const;
  return { ...fill, ...estimatedFeeOf(fill) };
}

/** The earliest `since` that leaves the line behind. A fill or split is merely reached, and is listed again until the next. */
function passedAt(line: Line): IsoTime | null {
  if (isFill(line)) return line.transaction_time;
  if (isSplit(line)) return line.created_at ?? line.date;
  return line.created_at ? plusSeconds(line.created_at, 2) : null;
}

/** A line that has only a date is put at the start of it. If that is too early, the gate tells from the cash. */
const postedAt = (line: CashLine, now: IsoTime): IsoTime => line.created_at ?? line.date ?? now;

function nextCursor({ lines, cursor: { since, pageToken }, complete }: ActivityPages, now: IsoTime): string {
  if (!complete) return `${since} ${lines.at(-1)?.id}`;
  // To overlap a backlog would be to fetch it again.
  const horizon = pageToken ? now : plusSeconds(now, -OVERLAP_SECONDS);
  const passed = lines.map(passedAt).filter((at) => at !== null && at <= horizon);
  return [since, ...passed].sort().at(-1) ?? since;
}

export async function activityOf(
  api: Api,
  pages: ActivityPages,
  { lineage, splitRatios, now }: { lineage: Lineage; splitRatios: Map<string, DecimalText>; now: IsoTime },
  { positions = {}, earlierCash }: { positions?: Record<string, DecimalText>; earlierCash: CashLine[] },
): Promise<NonNullable<VenueRead["activity"]>> {
  const { lines } = pages;
  const fills = lines.filter(isFill);
  const filledOrderIds = fills.map((fill) => fill.order_id);
  await lineage.trace(api, filledOrderIds);
  const splitLines = lines
    .filter(isSplit)
    .map((line) => ({ ...line, day: line.date, at: line.created_at ?? line.date, qty: line.qty ?? "0" }));
  const splits = await splitsOf(api, splitLines, splitRatios, positions);

  const cash = [...lines.filter(isCash), ...earlierCash];
  const moves = cash.flatMap((line) => cashMovesOf(line, postedAt(line, now), Object.keys(positions)));
  return {
    items: [...fills.map((fill) => fillOf(fill, lineage)), ...splits, ...moves],
    statedFees: cash.flatMap((line) => statedFeesOf(line, line.created_at ?? now)),
    cursor: nextCursor(pages, now),
  };
}
