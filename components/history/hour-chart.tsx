"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { AXIS, ChartTip, MARGIN, TONE_COLOURS } from "@/components/charts/chart-parts";
import { Section, SectionBody } from "@/components/ui/card";
import { counted } from "@/lib/core/wording";
import type { HourTotals } from "@/lib/features/history/report/loss-report";
import { MIN_SAMPLE_TRADES } from "@/lib/features/history/report/thresholds";
import { hourLabel } from "@/lib/features/history/report/wording";
import { tradesHref } from "./address";
import { ReportMoney, Sample } from "./figures";

function colourOf({ trades, net }: HourTotals): string {
  if (trades < MIN_SAMPLE_TRADES) return TONE_COLOURS.neutral;
  return Number(net) < 0 ? TONE_COLOURS.bad : TONE_COLOURS.good;
}

export function HourChart({ account, currency, hours }: { account: string; currency: string; hours: HourTotals[] }): ReactNode {
  const router = useRouter();
  const traded = hours.filter(({ trades }) => trades > 0);
  if (traded.length === 0) return null;
  const label = `Net in ${currency} by hour of entry, UTC`;
  const data = hours.map((hour) => ({ ...hour, y: Number(hour.net), fill: colourOf(hour) }));
  const tipAt = (hour: unknown): ReactNode => {
    const tally = traded.find((candidate) => candidate.hour === hour);
    if (!tally) return null;
    return (
      <ChartTip heading={`${hourLabel(tally.hour)}, ${counted(tally.trades, "trade")}`}>
        <ReportMoney value={tally.net} currency={currency} />
      </ChartTip>
    );
  };
  return (
    <Section title="Net by hour of entry" aside={`UTC. A grey hour has fewer than ${MIN_SAMPLE_TRADES} trades`}>
      <SectionBody>
        <div role="img" aria-label={label}>
          <BarChart responsive accessibilityLayer={false} data={data} margin={MARGIN} style={{ width: "100%", height: 180 }}>
            <CartesianGrid vertical={false} stroke="var(--line)" />
            <XAxis {...AXIS} dataKey="hour" minTickGap={8} />
            <YAxis
              {...AXIS}
              width="auto"
              tickFormatter={(n: number) => n.toLocaleString("en-US", { maximumSignificantDigits: 6 })}
            />
            <ReferenceLine y={0} stroke="var(--line-strong)" />
            <Tooltip isAnimationActive={false} cursor={{ fill: "var(--hover)" }} content={({ label: hour }) => tipAt(hour)} />
            <Bar
              dataKey="y"
              maxBarSize={36}
              cursor="pointer"
              isAnimationActive={false}
              onClick={({ payload }) => router.push(tradesHref({ account, currency, hour: payload.hour }))}
            />
          </BarChart>
        </div>
        <details className="mt-1 text-xs">
          <summary className="w-fit rounded-sm py-1 text-muted hover:text-ink">Show the figures</summary>
          <ul aria-label={label}>
            {traded.map(({ hour, trades, net }) => (
              <li key={hour} className="grid max-w-sm grid-cols-3 border-t py-1 tabular-nums">
                {hourLabel(hour)}
                <Sample count={trades} of={{ account, currency, hour }} />
                <ReportMoney value={net} currency={currency} />
              </li>
            ))}
          </ul>
        </details>
      </SectionBody>
    </Section>
  );
}
