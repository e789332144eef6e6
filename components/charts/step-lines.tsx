"use client";

import type { ReactNode } from "react";
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { Amount } from "@/components/ui/amount";
import { formatCount } from "@/components/ui/format";
import { usePreferences } from "@/components/ui/preferences";
import { Time } from "@/components/ui/time";
import { msOf } from "@/lib/core/time";
import { AXIS, ChartTip, Legend, MARGIN, Swatch, timeAxis } from "./chart-parts";

export interface StepSeries<Point> {
  name: string;
  colour: string;
  isDashed?: boolean;
  /** An exact decimal. Null is not known, and leaves a gap. */
  valueAt(point: Point): string | null;
}

interface StepLinesProps<Point> {
  label: string;
  /** In order of time. */
  points: readonly Point[];
  series: StepSeries<Point>[];
  currency: string;
}

const HEIGHT = 160;

/** Amounts of money that were read now and then: each stands until the next. */
export function StepLines<Point extends { at: string }>({ label, points, series, currency }: StepLinesProps<Point>): ReactNode {
  const { zone } = usePreferences();
  const data = points.map((point) => ({ ms: msOf(point.at), point }));
  function tipAt(ms: unknown): ReactNode {
    const point = data.findLast((candidate) => candidate.ms === ms)?.point;
    if (!point) return null;
    return (
      <ChartTip heading={<Time value={point.at} />}>
        {series.map(({ name, colour, valueAt }) => (
          <span key={name} className="flex items-center gap-1.5">
            <Swatch colour={colour} /> {name}
            <Amount value={valueAt(point) ?? "Unknown"} unit="money" currency={currency} className="ml-auto pl-3 font-medium" />
          </span>
        ))}
      </ChartTip>
    );
  }
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <div role="img" aria-label={label}>
        <LineChart responsive accessibilityLayer={false} data={data} margin={MARGIN} style={{ width: "100%", height: HEIGHT }}>
          <CartesianGrid vertical={false} stroke="var(--line)" />
          <XAxis {...timeAxis(data, zone)} />
          <YAxis {...AXIS} width="auto" domain={["auto", "auto"]} tickFormatter={formatCount} />
          <Tooltip isAnimationActive={false} cursor={{ stroke: "var(--line-strong)" }} content={({ label: ms }) => tipAt(ms)} />
          {series.map(({ name, colour, isDashed, valueAt }) => (
            <Line
              key={name}
              type="stepAfter"
              dataKey={({ point }: { point: Point }) => (valueAt(point) === null ? null : Number(valueAt(point)))}
              stroke={colour}
              strokeWidth={1.5}
              strokeDasharray={isDashed ? "4 3" : undefined}
              dot={false}
              isAnimationActive={false}
            />
          ))}
        </LineChart>
      </div>
      {series.length > 1 && <Legend entries={series} />}
    </div>
  );
}
