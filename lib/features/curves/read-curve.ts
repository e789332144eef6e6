import type { Reader } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { mapValues } from "@/lib/core/records";
import { type IsoTime, iso, msOf } from "@/lib/core/time";
import type { Curve, CurveParams, CurvePoint, Period } from "./curve";
import {
  firstReadingAt,
  holdsMoreThan,
  notableReadings,
  type Reading,
  readingsBefore,
  readingsWithin,
  type Span,
} from "./find-readings";
import { type DeriveResult, resultsOfFormat1 } from "./format-1";
import { RunningSum } from "./running-sum";
import { subjectOf } from "./scope";
import { extremesOf, type Measures, thin } from "./thin";

/** One series is read whole up to the first, and several are added up reading by reading up to the second. */
const MOST_READ_WHOLE = 5000;
export const MOST_SUMMED = 40_000;
const SAMPLES = { least: 24, most: 300 };
/** Up to this many accounts, a sampled sum is also taken at each one's own lows and highs. */
const MOST_SEARCHED = 20;

const ALL_TIME: Span = { from: "0000-01-01T00:00:00.000Z", to: "9999-01-01T00:00:00.000Z" };

function spanOf(period: Period): Span {
  const span = mapValues({ from: period.from ?? ALL_TIME.from, to: period.to ?? ALL_TIME.to }, (time, key) => {
    if (!/^\d{4}-/.test(time) || Number.isNaN(msOf(time)))
      throw refusal("invalid_input", `${key}: expected a time such as 2026-01-05T14:00:00Z.`);
    return iso(msOf(time));
  }) as Span;
  if (span.to < span.from) throw refusal("invalid_input", "to: it is before from.");
  return span;
}

const measured = (point: CurvePoint): Measures & { point: CurvePoint } => ({
  point,
  ms: msOf(point.at),
  equity: Number(point.equity),
  result: Number(point.result),
  gross: point.long === null ? null : Number(point.long) + Number(point.short),
});

/** Accounts that were read at the same instant make one point, so that a gain in one is never shown without the loss in another. */
function pointsOf(sum: RunningSum, readings: readonly Reading[], isSum: boolean): CurvePoint[] {
  return readings.flatMap((reading, index) => {
    sum.take(reading);
    return isSum && readings[index + 1]?.at === reading.at ? [] : sum.pointAt(reading.at);
  });
}

async function timesToSample(db: Reader, series: string[], span: Span, derive: DeriveResult): Promise<IsoTime[]> {
  const first = await firstReadingAt(db, series, span.from);
  const last = (await readingsBefore(db, series, [span.to])).at(-1)?.at;
  if (!first || !last || last < first) return [];
  const count = Math.max(SAMPLES.least, Math.min(SAMPLES.most, Math.floor(MOST_SUMMED / series.length)));
  const stepMs = (msOf(last) - msOf(first)) / (count - 1);
  const times = Array.from({ length: count }, (_, index) => iso(msOf(first) + Math.round(index * stepMs)));
  for (const name of series.length <= MOST_SEARCHED ? series : []) {
    const own = pointsOf(new RunningSum(derive), await notableReadings(db, name, span, derive), false);
    times.push(...Object.values(extremesOf(own.map(measured))).flatMap((found) => found?.point.at ?? []));
  }
  return [...new Set(times)].sort();
}

async function sampledPoints(db: Reader, sum: RunningSum, series: string[], times: IsoTime[]): Promise<CurvePoint[]> {
  const justAfter = times.map((time) => iso(msOf(time) + 1));
  const readings = await readingsBefore(db, series, justAfter);
  let next = 0;
  return times.map((time) => {
    for (let reading = readings[next]; reading && reading.at <= time; reading = readings[++next]) sum.take(reading);
    return sum.pointAt(time);
  });
}

/** Equity, result and exposure over a period, in a few hundred points. A group's is only for someone who has every member. */
export async function readCurve(db: Reader, actor: Actor, params: CurveParams): Promise<Curve> {
  const { series, currency, evidence, visibleFrom } = await subjectOf(db, actor, params);
  const asked = spanOf(params);
  const isCut = visibleFrom !== undefined && visibleFrom.at >= asked.from;
  const span = isCut ? { from: visibleFrom.at, to: asked.to } : asked;
  const derive = await resultsOfFormat1(db, series);
  const sum = new RunningSum(derive);
  const isVisible = ({ seq }: Reading): boolean => seq >= (visibleFrom?.seq ?? 0);

  for (const reading of (await readingsBefore(db, series, [span.from])).filter(isVisible)) sum.take(reading);
  sum.beginPeriod();
  const carried = sum.size > 0 ? sum.pointAt(span.from) : null;

  const only = series.length === 1 ? series[0] : undefined;
  const isLarge = span.from < span.to && (await holdsMoreThan(db, series, span, only ? MOST_READ_WHOLE : MOST_SUMMED));
  const isSampled = isLarge && only === undefined;
  let within: CurvePoint[];
  if (isSampled) within = await sampledPoints(db, sum, series, await timesToSample(db, series, span, derive));
  else {
    const found = isLarge && only ? await notableReadings(db, only, span, derive) : await readingsWithin(db, series, span);
    const readings = found.filter(isVisible);
    // What the group made with members that the viewer lacks is left out of the result.
    if (visibleFrom && !carried && readings[0]) {
      sum.take(readings[0]);
      sum.beginPeriod();
    }
    within = pointsOf(sum, readings, only === undefined);
  }

  const kept = thin([...(carried ? [carried] : []), ...within].map(measured));
  return {
    currency,
    evidence,
    points: kept.map(({ point }) => point),
    carried,
    result: kept.at(-1)?.point.result ?? null,
    extremes: mapValues(extremesOf(kept), (found) => found?.point ?? null) as Curve["extremes"],
    isSampled,
    unreadAccounts: "group" in params ? 0 : series.length - sum.size,
    hiddenBefore: isCut ? visibleFrom.at : null,
  };
}
