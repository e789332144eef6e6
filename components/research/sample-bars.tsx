"use client";

import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, ReferenceLine, XAxis, YAxis } from "recharts";
import { AXIS, Legend, MARGIN } from "@/components/charts/chart-parts";
import { statistic } from "./figures";

interface SampleBarsProps {
  label: string;
  names: [string, string];
  pairs: { name: string; first: number | null; second: number | null }[];
}

const COLOURS = ["var(--muted)", "var(--accent)"] as const;

/** Two Sharpe ratios side by side, for each row of the table that goes with it. */
export function SampleBars({ label, names, pairs }: SampleBarsProps): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <div role="img" aria-label={label}>
        <BarChart responsive accessibilityLayer={false} data={pairs} margin={MARGIN} style={{ width: "100%", height: 160 }}>
          <CartesianGrid vertical={false} stroke="var(--line)" />
          <XAxis {...AXIS} dataKey="name" />
          <YAxis {...AXIS} width="auto" tickFormatter={(sharpe: number) => statistic(sharpe, 1)} />
          <ReferenceLine y={0} stroke="var(--line-strong)" />
          <Bar dataKey="first" fill={COLOURS[0]} maxBarSize={24} isAnimationActive={false} />
          <Bar dataKey="second" fill={COLOURS[1]} maxBarSize={24} isAnimationActive={false} />
        </BarChart>
      </div>
      <Legend
        entries={[
          { name: names[0], colour: COLOURS[0] },
          { name: names[1], colour: COLOURS[1] },
        ]}
      />
    </div>
  );
}
