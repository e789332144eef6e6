import { type Decimal, text, ZERO } from "@/lib/core/decimal";
import type { IsoTime } from "@/lib/core/time";
import type { CurvePoint } from "./curve";
import type { Reading } from "./find-readings";
import type { DeriveResult } from "./format-1";

/** The sum of the latest reading of each series. */
export class RunningSum {
  private readonly latest = new Map<string, Reading & { result: string }>();
  private readonly totals: Record<"equity" | "result" | "long" | "short", Decimal> = {
    equity: ZERO,
    result: ZERO,
    long: ZERO,
    short: ZERO,
  };
  private unknownExposures = 0;

  constructor(private readonly derive: DeriveResult) {}

  get size(): number {
    return this.latest.size;
  }

  /** A series' first reading has a result of 0, so an account that is opened brings equity and no gain. */
  take(stored: Reading): void {
    const reading = { ...stored, result: stored.result ?? this.derive(stored.series, stored.seq, stored.equity) };
    const before = this.latest.get(reading.series);
    for (const key of ["equity", "result", "long", "short"] as const) {
      if (reading[key] !== before?.[key]) this.totals[key] = this.totals[key].plus(reading[key] ?? 0).minus(before?.[key] ?? 0);
    }
    this.unknownExposures += Number(reading.long === null) - Number(before?.long === null);
    this.latest.set(reading.series, reading);
  }

  beginPeriod(): void {
    this.totals.result = ZERO;
  }

  pointAt(at: IsoTime): CurvePoint {
    const { equity, result, long, short } = this.totals;
    const known = (total: Decimal): string | null => (this.unknownExposures > 0 ? null : text(total));
    return { at, equity: text(equity), result: text(result), long: known(long), short: known(short) };
  }
}
