"use client";

import { DateTime } from "luxon";
import type { ReactNode } from "react";
import { CartesianGrid, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { AXIS, ChartTip, Legend, MARGIN, tickLabel } from "@/components/charts/chart-parts";
import { usePreferences } from "@/components/ui/preferences";
import { DAY_MS } from "@/lib/core/time";
import { percent, statistic, whole } from "./figures";

const TICKS = 6;
/** Left to itself, the axis of a curve that never moved would run to 400%. */
const FLAT_DOMAIN = [-0.02, 0.02];

export interface Curve {
  name: string;
  colour: string;
  /** `x` is a time in milliseconds, or a count of periods. `gain` is the result so far: a fraction, or an amount of money. */
  points: { x: number; gain: number }[];
}

interface EquityCurvesProps {
  curves: Curve[];
  dated?: boolean;
  unit?: "fraction" | "money";
}

export function EquityCurves({ curves, dated = true, unit = "fraction" }: EquityCurvesProps): ReactNode {
  const amount = unit === "money" ? statistic : percent;
  const { zone } = usePreferences();
  const drawn = curves.filter(({ points }) => points.length > 0);
  const flat = drawn.every(({ points }) => points.every(({ gain }) => gain === 0));
  const ends = drawn.flatMap(({ points }) => [...points.slice(0, 1), ...points.slice(-1)]).map(({ x }) => x);
  const span = Math.max(...ends) - Math.min(...ends);
  const spell = (ms: number, pattern: string): string => DateTime.fromMillis(ms, { zone, locale: "en-US" }).toFormat(pattern);
  const tickAt = (x: number): string => {
    if (!dated) return whole(x);
    return span > 365 * DAY_MS ? spell(x, "LLL yyyy") : tickLabel(x, zone, span / TICKS);
  };
  const tipAt = (x: number): ReactNode => (
    <ChartTip heading={dated ? spell(x, "yyyy-MM-dd HH:mm 'UTC'Z") : `Period ${whole(x)}`}>
      {drawn.map(({ name, points }) => {
        const point = points.find((each) => each.x === x);
        return point && <span key={name}>{`${name}: ${amount(point.gain, 2)}`}</span>;
      })}
    </ChartTip>
  );
  const label = drawn.map(({ name, points }) => `${name} ends at ${amount(points.at(-1)?.gain)}`).join("; ");
  if (drawn.length === 0) return <p className="text-muted">There is no curve to draw yet.</p>;
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <div role="img" aria-label={`Equity curve. ${label}`}>
        <LineChart responsive accessibilityLayer={false} margin={MARGIN} style={{ width: "100%", height: 240 }}>
          <CartesianGrid vertical={false} stroke="var(--line)" />
          <XAxis
            {...AXIS}
            dataKey="x"
            type="number"
            domain={["dataMin", "dataMax"]}
            allowDuplicatedCategory={false}
            tickCount={TICKS}
            minTickGap={32}
            tickFormatter={tickAt}
          />
          <YAxis
            {...AXIS}
            width="auto"
            domain={flat ? FLAT_DOMAIN : ["auto", "auto"]}
            tickFormatter={(gain: number) => amount(gain)}
          />
          <ReferenceLine y={0} stroke="var(--line-strong)" ifOverflow="extendDomain" />
          <Tooltip
            isAnimationActive={false}
            cursor={{ stroke: "var(--line-strong)" }}
            content={({ label: x }) => x !== undefined && tipAt(Number(x))}
          />
          {drawn.map(({ name, colour, points }) => (
            <Line
              key={name}
              data={points}
              dataKey="gain"
              stroke={colour}
              strokeWidth={1.5}
              dot={points.length === 1}
              isAnimationActive={false}
            />
          ))}
        </LineChart>
      </div>
      <Legend entries={drawn} />
    </div>
  );
}
