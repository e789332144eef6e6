import { z } from "zod";
import { parseInput, refusal } from "@/lib/core/errors";
import { asRecords } from "@/lib/core/history/json-record";
import { iso } from "@/lib/core/time";
import type { HistoryPage, HistorySource, SyncContext } from "../common/definition";
import { address } from "../common/environment";
import { venueCaller } from "../common/retrying-caller";
import { readHyperliquidFills } from "./history";

const PAGE_SIZE = 2000;
const FILLS_SERVED = 10_000;

const userSchema = z
  .string()
  .trim()
  .regex(/^0x[0-9a-f]{40}$/i, "expected 0x and 40 hexadecimal digits")
  .toLowerCase();
const fillSchema = z.looseObject({ time: z.number().int().nonnegative() });
type ApiFill = z.output<typeof fillSchema>;

interface Cursor {
  /** The time of a fill that was read. It is read again, with any other of that millisecond. */
  fromMs: number;
  /** Until the first sync reaches the end, how many fills came before `fromMs`. */
  counted?: number;
}

export function hyperliquidSource(context: SyncContext, options: { address?: string }): HistorySource<ApiFill, Cursor> {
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

  async function* pages(from: Cursor | null): AsyncGenerator<HistoryPage<ApiFill, Cursor>> {
    let { fromMs, counted } = from ?? { fromMs: 0, counted: 0 };
    let expectedMs = from?.fromMs;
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
