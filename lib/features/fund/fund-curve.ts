import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { type IsoTime, iso, plusDays, plusSeconds } from "@/lib/core/time";
import { type Curve, readCurve } from "@/lib/features/curves";
import type { CurveRange, FundCurveParams } from "./params";

const DAYS: Record<CurveRange, number | null> = { "24h": 1, "7d": 7, "30d": 30, all: null };

/** The curve of a range that ends now. */
export async function readFundCurve(
  db: Database,
  actor: Actor,
  { scope, range }: FundCurveParams,
  now: IsoTime = iso(Date.now()),
): Promise<Curve & { now: IsoTime }> {
  const days = DAYS[range];
  const period = { from: days === null ? undefined : plusDays(now, -days), to: plusSeconds(now, 1) };
  return { ...(await db.readConsistently((reader) => readCurve(reader, actor, { ...scope, ...period }))), now };
}
