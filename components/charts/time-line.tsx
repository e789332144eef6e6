"use client";

import type { ReactNode } from "react";
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { Amount } from "@/components/ui/amount";
import { formatCount } from "@/components/ui/format";
import { usePreferences } from "@/components/ui/preferences";
import { Time } from "@/components/ui/time";
import { msOf } from "@/lib/core/time";
import { AXIS, ChartTip, MARGIN, timeAxis } from "./chart-parts";

interface TimeLineProps {
  label: string;
  /** In order of time. A value is an exact decimal: only its place on the chart is approximate. */
  points: { at: string; value: string }[];
  currency: string;
  height?: number;
}

/** An amount of money over time. */
export function TimeLine({ label, points, currency, height = 200 }: TimeLineProps): ReactNode {
  const { zone } = usePreferences();
  const data = points.map((point) => ({ ...point, ms: msOf(point.at), y: Number(point.value) }));
  const tipAt = (ms: unknown): ReactNode => {
    const point = data.findLast((candidate) => candidate.ms === ms);
    if (!point) return null;
    return (
      <ChartTip heading={<Time value={point.at} />}>
        <Amount value={point.value} unit="money" currency={currency} className="font-medium" />
      </ChartTip>
    );
  };
  return (
    <div role="img" aria-label={label} className="min-w-0">
      <LineChart responsive accessibilityLayer={false} data={data} margin={MARGIN} style={{ width: "100%", height }}>
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis {...timeAxis(data, zone)} />
        <YAxis {...AXIS} width="auto" domain={["auto", "auto"]} tickFormatter={formatCount} />
        <Tooltip isAnimationActive={false} cursor={{ stroke: "var(--line-strong)" }} content={({ label: ms }) => tipAt(ms)} />
        <Line dataKey="y" stroke="var(--accent)" strokeWidth={1.5} dot={data.length === 1} isAnimationActive={false} />
      </LineChart>
    </div>
  );
}
