"use client";

import type { ReactNode } from "react";
import { StepLines, type StepSeries } from "@/components/charts/step-lines";
import { useLive } from "@/components/data/use-live";
import { Nothing, Section, SectionBody } from "@/components/ui/card";
import { ChoiceLinks } from "@/components/ui/choice-links";
import { OutOfDate } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { dec, text } from "@/lib/core/decimal";
import { counted } from "@/lib/core/wording";
import type { QueryResult } from "@/lib/doors/runtime/queries";
import type { CurvePoint } from "@/lib/features/curves";
import { CURVE_RANGES, type CurveRange, type FundScope } from "@/lib/features/fund/params";
import { Caveat, Money } from "./figures";
import { type FundAddress, fundHref } from "./fund-params";

type FundCurve = QueryResult<"readFundCurve">;

/** A reading is stored about once a minute. */
const POLL_MS = 60_000;
const RANGE_LABELS: Record<CurveRange, string> = { "24h": "24 hours", "7d": "7 days", "30d": "30 days", all: "All time" };

const grossAt = ({ long, short }: CurvePoint): string | null =>
  long === null || short === null ? null : text(dec(long).plus(short));

function exposureSeries(limit: string | undefined): StepSeries<CurvePoint>[] {
  const sides: StepSeries<CurvePoint>[] = [
    { name: "Long", colour: "var(--accent)", valueAt: ({ long }) => long },
    { name: "Short", colour: "var(--warn)", valueAt: ({ short }) => short },
  ];
  if (limit === undefined) return sides;
  return [
    { name: "Gross", colour: "var(--muted)", valueAt: grossAt },
    ...sides,
    { name: "Present limit", colour: "var(--bad)", isDashed: true, valueAt: () => limit },
  ];
}

function Charts({ curve, grossLimit }: { curve: FundCurve; grossLimit?: string }): ReactNode {
  const { currency, result, extremes, now, isSampled, unreadAccounts, hiddenBefore } = curve;
  const last = curve.points.at(-1);
  if (!last) return <Nothing>No equity has been read yet.</Nothing>;
  const points = last.at < now ? [...curve.points, { ...last, at: now }] : curve.points;
  const lacksExposure = points.some(({ long }) => long === null);
  const chart = (title: string, note: ReactNode, series: StepSeries<CurvePoint>[]): ReactNode => (
    <div className="flex min-w-0 flex-col gap-1">
      <div className="flex flex-wrap items-baseline justify-between gap-x-3">
        <h3 className="font-medium">{title}</h3>
        <span className="text-muted text-xs">{note}</span>
      </div>
      <StepLines label={`${title} over time`} points={points} series={series} currency={currency} />
    </div>
  );
  const line = (name: string, key: "equity" | "result"): StepSeries<CurvePoint>[] => [
    { name, colour: "var(--accent)", valueAt: (point) => point[key] },
  ];
  const lowest = (
    <>
      Lowest <Money value={extremes.lowEquity?.equity ?? null} currency={currency} />
    </>
  );
  const highest = extremes.highGross && (
    <>
      Highest gross <Money value={grossAt(extremes.highGross)} currency={currency} />
    </>
  );
  return (
    <SectionBody className="flex flex-col gap-2">
      <div className="grid gap-4 lg:grid-cols-3">
        {chart("Equity", lowest, line("Equity", "equity"))}
        {chart("Result, net of transfers", <Money value={result} currency={currency} isResult />, line("Result", "result"))}
        {chart("Exposure", highest, exposureSeries(grossLimit))}
      </div>
      {lacksExposure && <Caveat>Exposure is not known where a reading was stored by an earlier release.</Caveat>}
      {isSampled && (
        <Caveat>There are too many readings to add up one by one, so a low or high may lie between two points.</Caveat>
      )}
      {unreadAccounts > 0 && <Caveat>The curves leave out {counted(unreadAccounts, "account")} with no reading yet.</Caveat>}
      {hiddenBefore && (
        <Caveat>
          The curves begin at <Time value={hiddenBefore} />. Until then the group had a member that is not yours.
        </Caveat>
      )}
    </SectionBody>
  );
}

interface CurvesProps {
  scope: FundScope;
  address: FundAddress;
  initial: FundCurve;
  grossLimit?: string;
}

export function Curves({ scope, address, initial, grossLimit }: CurvesProps): ReactNode {
  const { data = initial, error } = useLive(
    "readFundCurve",
    { scope, range: address.range },
    { everyMs: POLL_MS, initialData: initial },
  );
  const choices = CURVE_RANGES.map((range) => ({
    label: RANGE_LABELS[range],
    href: fundHref({ ...address, range }),
    chosen: range === address.range,
  }));
  return (
    <Section title="Over time" aside={<ChoiceLinks label="Range" choices={choices} />}>
      <OutOfDate error={error} />
      <Charts curve={data} grossLimit={grossLimit} />
    </Section>
  );
}
