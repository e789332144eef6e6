"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { TONE_COLOURS } from "@/components/charts/chart-style";
import { Swatch } from "@/components/charts/chart-tip";
import { type BarPoint, StackedBars } from "@/components/charts/stacked-bars";
import { decisionsHref } from "@/components/decisions/filter-params";
import { Section, SectionBody } from "@/components/ui/card";
import { wordsOf } from "@/components/ui/format";
import { NoMatchState } from "@/components/ui/states";
import { VERDICT_TONES } from "@/components/ui/tone";
import { VERDICTS } from "@/lib/core/reasons";
import { DAY_MS, HOUR_MS, iso, msOf } from "@/lib/core/time";
import type { Overview } from "@/lib/features/overview/overview";

const SERIES = VERDICTS.map((key) => ({ key, label: wordsOf(key), colour: TONE_COLOURS[VERDICT_TONES[key]] }));

export function VerdictHistory({ overview, allTimeHref }: { overview: Overview; allTimeHref: string }): ReactNode {
  const { evidence, from, bucket, totals, points } = overview;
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
              href={decisionsHref({ evidence, verdict: key, from })}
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
