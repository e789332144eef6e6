"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { Swatch, TONE_COLOURS } from "@/components/charts/chart-parts";
import { type BarPoint, StackedBars } from "@/components/charts/stacked-bars";
import { useLive } from "@/components/data/use-live";
import { decisionsHref } from "@/components/decisions/filter-params";
import { VerdictBadge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { ChoiceLinks } from "@/components/ui/choice-links";
import { formatCount, wordsOf } from "@/components/ui/format";
import { ErrorNotice } from "@/components/ui/notice";
import { NoMatchState } from "@/components/ui/states";
import { VERDICT_TONES } from "@/components/ui/tone";
import { RULES } from "@/lib/core/rules";
import { DAY_MS, HOUR_MS, iso, msOf } from "@/lib/core/time";
import { VERDICTS } from "@/lib/core/verdict";
import type { Overview } from "@/lib/features/overview/overview";
import { type OverviewParams, RANGES, type Range } from "@/lib/features/overview/params";
import { LimitsTable } from "./limits-table";
import { overviewHref } from "./overview-params";

const POLL_MS = 15_000;
const RANGE_LABELS: Record<Range, string> = { "24h": "24 hours", "7d": "7 days", "30d": "30 days", all: "All time" };

const SERIES = VERDICTS.map((key) => ({ key, label: wordsOf(key), colour: TONE_COLOURS[VERDICT_TONES[key]] }));

function VerdictHistory({ overview, allTimeHref }: { overview: Overview; allTimeHref: string }): ReactNode {
  const { evidence, from, to, bucket, totals, points } = overview;
  const hrefOf = ({ at }: BarPoint, verdict: string): string =>
    decisionsHref({ evidence, verdict, from: at, to: iso(msOf(at) + (bucket === "hour" ? HOUR_MS : DAY_MS)) });
  if (Object.keys(totals).length === 0) {
    const action = from && (
      <Link href={allTimeHref} className="link">
        Show all time
      </Link>
    );
    return (
      <Section title="Verdicts">
        <NoMatchState title={from ? "No decisions in this range" : "No decisions yet"} action={action}>
          Each proposal is counted here, under the verdict that it got.
        </NoMatchState>
      </Section>
    );
  }
  return (
    <Section title="Verdicts" aside={bucket === "hour" ? "By hour" : "By UTC day"}>
      <ul className="grid grid-cols-3 gap-px border-b bg-line sm:grid-cols-6">
        {SERIES.map(({ key, label, colour }) => (
          <li key={key} className="bg-canvas">
            <Link
              prefetch={false}
              href={decisionsHref({ evidence, verdict: key, from, to })}
              className="block px-3 py-2 -outline-offset-2 hover:bg-hover"
            >
              <span className="flex items-center gap-1.5 text-muted text-xs">
                <Swatch colour={colour} /> {label}
              </span>{" "}
              <span className="font-semibold text-lg tabular-nums">{(totals[key] ?? 0).toLocaleString("en-US")}</span>
            </Link>
          </li>
        ))}
      </ul>
      <SectionBody className="pb-1">
        <StackedBars label="Verdicts over time" series={SERIES} points={points} bucket={bucket} hrefOf={hrefOf} />
      </SectionBody>
    </Section>
  );
}

function TopReasons({ overview: { reasons, evidence, from, to } }: { overview: Overview }): ReactNode {
  const most = reasons[0]?.n;
  return (
    <Section title="Top reasons">
      {most === undefined ? (
        <SectionBody className="text-muted">No rule stopped or changed a proposal in this range.</SectionBody>
      ) : (
        <ol className="p-1">
          {reasons.map(({ code, verdict, n }) => (
            <li key={`${code} ${verdict}`}>
              <Link
                prefetch={false}
                href={decisionsHref({ evidence, verdict, code, from, to })}
                title={wordsOf(RULES[code].failure)}
                className="flex h-9.5 items-center gap-3 rounded-md px-2 hover:bg-hover"
              >
                <span className="min-w-0 flex-1">
                  <span className="block truncate">{wordsOf(code)}</span>
                  <span className="mt-0.5 block h-0.5 rounded-full bg-line-strong" style={{ width: `${(n / most) * 100}%` }} />
                </span>
                <span className="w-22 shrink-0">
                  <VerdictBadge verdict={verdict} />
                </span>
                <span className="min-w-6 text-right font-medium tabular-nums">{formatCount(n)}</span>
              </Link>
            </li>
          ))}
        </ol>
      )}
    </Section>
  );
}

/** The figures of one evidence level: those of different levels are never added. */
export function DecisionActivity({ params, initial }: { params: OverviewParams; initial: Overview }): ReactNode {
  const { data, error } = useLive("readOverview", params, { everyMs: POLL_MS, initialData: initial });
  const overview = data ?? initial;
  const hrefWith = (change: Partial<OverviewParams>): string => overviewHref({ ...params, ...change });
  return (
    <>
      <div className="mt-2 flex flex-wrap justify-between gap-2">
        <ChoiceLinks
          label="Evidence level"
          choices={overview.levels.map((evidence) => ({
            label: wordsOf(evidence),
            href: hrefWith({ evidence, page: 1 }),
            chosen: evidence === overview.evidence,
          }))}
        />
        <ChoiceLinks
          label="Range"
          choices={RANGES.map((range) => ({
            label: RANGE_LABELS[range],
            href: hrefWith({ range }),
            chosen: range === params.range,
          }))}
        />
      </div>
      <ErrorNotice error={error} lead="These figures may be out of date:" />
      <div className="grid gap-4 lg:grid-cols-[2fr_1fr] lg:*:grid">
        <VerdictHistory overview={overview} allTimeHref={hrefWith({ range: "all" })} />
        <TopReasons overview={overview} />
      </div>
      <LimitsTable {...overview} pageHref={(page) => hrefWith({ page })} />
    </>
  );
}
