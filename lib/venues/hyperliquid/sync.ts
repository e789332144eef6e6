import { z } from "zod";
import { isRefusal, parseInput, refusal } from "@/lib/core/errors";
import { asRecords } from "@/lib/core/history/json-record";
import { iso } from "@/lib/core/time";
import type { HistoryPage, HistorySource, SyncContext } from "../common/definition";
import { address } from "../common/environment";
import { venueCaller } from "../common/retrying-caller";
import { readHyperliquidFills } from "./history";

const PAGE_SIZE = 2000;
const FILLS_SERVED = 10_000;
const LATEST_SLICES = 2000;
/** No call with a time range is said to give fewer in a full reply. */
const SMALLEST_PAGE = 500;

const userSchema = z
  .string()
  .trim()
  .regex(/^0x[0-9a-f]{40}$/i, "expected 0x and 40 hexadecimal digits")
  .toLowerCase();
const fillSchema = z.looseObject({ time: z.number().int().nonnegative() });
type ApiFill = z.output<typeof fillSchema>;
const sliceSchema = z.looseObject({ fill: fillSchema });
type Slice = z.output<typeof sliceSchema>;
type Item = ApiFill | Slice;

interface Cursor {
  /** The time of a fill that was read. It is read again, with any other of that millisecond. */
  fromMs: number;
  /** Until the first sync reaches the end, how many fills came before `fromMs`. */
  counted?: number;
  /** As `fromMs`, for the slices of TWAP orders. Until one has been read, all are asked for. */
  slicesFromMs?: number;
}

export function hyperliquidSource(context: SyncContext, options: { address?: string }): HistorySource<Item, Cursor> {
  if (!options.address) throw refusal("invalid_input", "Give the account's address: countersign sync hyperliquid 0x…");
  const user = parseInput(userSchema, options.address, "address");
  const base = address("COUNTERSIGN_HYPERLIQUID_URL", context.env.COUNTERSIGN_HYPERLIQUID_URL, "https://api.hyperliquid.xyz");
  const call = venueCaller({ name: "Hyperliquid", secrets: [] }, context);
  const limit = `Hyperliquid serves only the latest ${FILLS_SERVED.toLocaleString("en-US")} fills`;

  async function fillsFrom(startTime: number): Promise<ApiFill[]> {
    const body = { type: "userFillsByTime", user, startTime, aggregateByTime: false };
    const fills = await call(() => ({ url: `${base}/info`, body }), z.array(fillSchema));
    return fills.toSorted((a, b) => a.time - b.time);
  }

  async function askForSlices(request: object): Promise<Slice[]> {
    const slices = await call(() => ({ url: `${base}/info`, body: { ...request, user } }), z.array(sliceSchema));
    return slices.toSorted((a, b) => a.fill.time - b.fill.time);
  }

  /** Pages overlap by a millisecond. */
  async function slicesBetween(fromMs: number, endTime: number): Promise<Slice[]> {
    const slices: Slice[] = [];
    for (let startTime = fromMs; ; ) {
      const page = await askForSlices({ type: "userTwapSliceFillsByTime", startTime, endTime, aggregateByTime: false });
      slices.push(...page);
      const lastMs = page.at(-1)?.fill.time;
      if (lastMs === undefined || lastMs < startTime || lastMs >= endTime || page.length < SMALLEST_PAGE) return slices;
      startTime = Math.max(lastMs, startTime + 1);
    }
  }

  /** Oldest first. The call by time is not documented, so it is made only for what the documented one cannot reach. */
  async function slicesFrom(fromMs: number): Promise<{ slices: Slice[]; gaps: string[] }> {
    const latest = await askForSlices({ type: "userTwapSliceFills" });
    const oldestMs = latest[0]?.fill.time ?? 0;
    if (latest.length < LATEST_SLICES || oldestMs < fromMs)
      return { slices: latest.filter(({ fill }) => fill.time >= fromMs), gaps: [] };
    const earlier = await slicesBetween(fromMs, oldestMs).catch((error: unknown) => {
      if (isRefusal(error, "invalid_input")) return [];
      throw error;
    });
    const slices = [...earlier, ...latest];
    const firstMs = slices[0]?.fill.time ?? oldestMs;
    const mayLack = fromMs > 0 ? firstMs > fromMs : firstMs === oldestMs || slices.length >= FILLS_SERVED;
    return {
      slices,
      gaps: mayLack ? [`Hyperliquid served no slices of TWAP orders before ${iso(firstMs)}: some may be missing.`] : [],
    };
  }

  /** Each page of fills takes the slices up to its end, so that a sync that stops has left none out behind it. */
  async function* pages(from: Cursor | null): AsyncGenerator<HistoryPage<Item, Cursor>> {
    let { slicesFromMs, ...cursor } = from ?? { fromMs: 0, counted: 0 };
    let { slices, gaps } = await slicesFrom(slicesFromMs ?? 0);
    function withSlices(page: HistoryPage<ApiFill, Cursor>, beforeMs: number): HistoryPage<Item, Cursor> {
      const taken = slices.filter(({ fill }) => fill.time < beforeMs);
      slices = slices.slice(taken.length);
      slicesFromMs = taken.at(-1)?.fill.time ?? slicesFromMs;
      cursor = page.cursor;
      return {
        items: [...page.items, ...taken],
        cursor: { ...cursor, slicesFromMs },
        gaps: [...gaps.splice(0), ...(page.gaps ?? [])],
      };
    }
    for await (const page of fillPages(cursor)) yield withSlices(page, page.cursor.fromMs);
    if (slices.length > 0) yield withSlices({ items: [], cursor }, Number.POSITIVE_INFINITY);
  }

  async function* fillPages({ fromMs, counted }: Cursor): AsyncGenerator<HistoryPage<ApiFill, Cursor>> {
    let expectedMs = fromMs || undefined;
    for (;;) {
      const fills = await fillsFrom(fromMs);
      const [firstMs, lastMs] = [fills[0]?.time, fills.at(-1)?.time];
      if (firstMs === undefined || lastMs === undefined) return;
      const gaps: string[] = [];
      if (expectedMs !== undefined && firstMs > expectedMs) {
        gaps.push(`${limit}: any between ${iso(expectedMs)} and ${iso(firstMs)} are missing.`);
      }
      if (fills.length < PAGE_SIZE) {
        if (counted !== undefined && counted + fills.length >= FILLS_SERVED) gaps.push(`${limit}: any earlier ones are missing.`);
        yield { items: fills, cursor: { fromMs: lastMs }, gaps };
        return;
      }
      const isOneMillisecond = firstMs === lastMs;
      if (isOneMillisecond)
        gaps.push(`A reply holds ${PAGE_SIZE} fills, and that many are dated ${iso(lastMs)}: any more are missing.`);
      // The page may end in mid-millisecond, which the next one then gives whole.
      const items = isOneMillisecond ? fills : fills.filter(({ time }) => time < lastMs);
      if (counted !== undefined) counted += items.length;
      yield { items, cursor: { fromMs: lastMs, counted }, gaps };
      [fromMs, expectedMs] = isOneMillisecond ? [lastMs + 1, undefined] : [lastMs, lastMs];
    }
  }

  return {
    venue: "hyperliquid",
    currency: "USDC",
    owner: user,
    pages,
    rewind: () => null,
    historyOf: async (fills) => readHyperliquidFills(asRecords(fills), "Hyperliquid's reply"),
  };
}
