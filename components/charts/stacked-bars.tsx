"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { formatCount } from "@/components/ui/format";
import { usePreferences } from "@/components/ui/preferences";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import { DAY_MS, HOUR_MS, msOf } from "@/lib/core/time";
import { AXIS, ChartTip, MARGIN, Swatch, tickLabel } from "./chart-parts";

/** A gap tells a stack's parts apart, but would swallow thinner bars. */
const MAX_OUTLINED_BARS = 40;

interface BarSeries {
  key: string;
  label: string;
  /** A CSS colour: made from TONE_COLOURS, so that it follows the theme. */
  colour: string;
}

export interface BarPoint {
  /** When the bar's hour or day starts. */
  at: string;
  /** By series key. */
  values: Record<string, number>;
}

interface StackedBarsProps {
  label: string;
  series: BarSeries[];
  /** In order of time, empty ones included. */
  points: BarPoint[];
  /** Days are UTC days, as the counts are, and are named as such in every zone. */
  bucket: "hour" | "day";
  hrefOf(point: BarPoint, seriesKey: string): string;
  height?: number;
}

/** The same figures and links for a keyboard or a screen reader. */
function Figures({ label, series, points, hrefOf }: Omit<StackedBarsProps, "bucket">): ReactNode {
  return (
    <details className="mt-1 text-xs">
      <summary className="w-fit rounded-sm py-1 text-muted hover:text-ink">Show the figures</summary>
      <ul aria-label={label} className="max-h-64 overflow-y-auto">
        {points.map((point) => {
          const present = series.filter(({ key }) => point.values[key]);
          if (present.length === 0) return null;
          return (
            <li key={point.at} className="flex flex-wrap gap-x-4 border-t">
              <Time value={point.at} className="py-1" />
              {present.map(({ key, label: name }) => (
                <TextLink key={key} href={hrefOf(point, key)} className="py-1">
                  {name} {point.values[key]?.toLocaleString("en-US")}
                </TextLink>
              ))}
            </li>
          );
        })}
      </ul>
    </details>
  );
}

export function StackedBars({ bucket, height = 200, ...props }: StackedBarsProps): ReactNode {
  const { label, series, points, hrefOf } = props;
  const { zone } = usePreferences();
  const router = useRouter();
  const tipAt = (at: unknown): ReactNode => {
    const point = points.find((candidate) => candidate.at === at);
    if (!point) return null;
    return (
      <ChartTip heading={<Time value={point.at} />}>
        {series
          .filter(({ key }) => point.values[key])
          .map(({ key, label: name, colour }) => (
            <span key={key} className="flex items-center gap-1.5">
              <Swatch colour={colour} /> {name}
              <span className="ml-auto pl-3 font-medium tabular-nums">{point.values[key]?.toLocaleString("en-US")}</span>
            </span>
          ))}
      </ChartTip>
    );
  };
  return (
    <div className="min-w-0">
      <div role="img" aria-label={label}>
        <BarChart responsive accessibilityLayer={false} data={points} margin={MARGIN} style={{ width: "100%", height }}>
          <CartesianGrid vertical={false} stroke="var(--line)" />
          <XAxis
            {...AXIS}
            dataKey="at"
            minTickGap={32}
            tickFormatter={(at: string) =>
              bucket === "day" ? tickLabel(msOf(at), "UTC", DAY_MS) : tickLabel(msOf(at), zone, HOUR_MS)
            }
          />
          <YAxis {...AXIS} width="auto" interval={0} allowDecimals={false} tickFormatter={formatCount} />
          <Tooltip isAnimationActive={false} cursor={{ fill: "var(--hover)" }} content={({ label: at }) => tipAt(at)} />
          {series.map(({ key, label: name, colour }) => (
            <Bar
              key={key}
              name={name}
              stackId="all"
              dataKey={(point: BarPoint) => point.values[key] ?? 0}
              fill={colour}
              stroke="var(--canvas)"
              strokeWidth={points.length > MAX_OUTLINED_BARS ? 0 : 1}
              maxBarSize={36}
              cursor="pointer"
              isAnimationActive={false}
              onClick={({ payload }) => router.push(hrefOf(payload, key))}
            />
          ))}
        </BarChart>
      </div>
      <Figures {...props} />
    </div>
  );
}
