"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { Swatch, TONE_COLOURS } from "@/components/charts/chart-parts";
import { type BarPoint, StackedBars } from "@/components/charts/stacked-bars";
import { Section, SectionBody } from "@/components/ui/card";
import { formatCount, wordsOf } from "@/components/ui/format";
import { type ReasonCode, RULES } from "@/lib/core/rules";
import { DAY_MS, HOUR_MS, iso, msOf } from "@/lib/core/time";
import { counted } from "@/lib/core/wording";
import type { CountRow } from "@/lib/features/decisions/counts/counts";
import type { WhyNot } from "@/lib/features/decisions/counts/why-not";
import { scopedHref, type WhyNotScope } from "./params";

const MAX_BARS = 180;
const { doubt, bad, neutral } = TONE_COLOURS;
/** Shades of the verdict's own colour: green or blue would read as allowed or resized. */
const shadesOf = (colour: string): string[] =>
  [100, 72, 48, 26].map((percent) => `color-mix(in srgb, ${colour} ${percent}%, var(--canvas))`);
/** The commonest reasons get a shade each, and the rest share the palest. */
const PALETTES = {
  abstained: shadesOf(doubt),
  rejected: shadesOf(bad),
  no_trade: [neutral],
};

interface ReasonsProps {
  verdict: keyof typeof PALETTES;
  view: Pick<WhyNot, "bucket" | "verdicts" | "reasons">;
  scope: WhyNotScope;
}

const totalOf = (rows: readonly CountRow[]): number => rows.reduce((sum, { n }) => sum + n, 0);
const labelOf = (code: string): string => (code ? wordsOf(RULES[code as ReasonCode].failure) : "The model chose not to trade");

/** The three charts share one axis: from the range's first decision to its last. */
function pointsOf(rows: readonly CountRow[], all: readonly CountRow[], stepMs: number): BarPoint[] {
  const [first, last] = [msOf(all[0]?.bucket ?? ""), msOf(all.at(-1)?.bucket ?? "")];
  const length = Math.min(MAX_BARS, (last - first) / stepMs + 1);
  return Array.from({ length }, (_, index) => {
    const at = iso(last - (length - 1 - index) * stepMs);
    const here = rows.filter(({ bucket }) => bucket === at);
    return { at, values: Object.fromEntries(here.map(({ value, n }) => [value || "all", n])) };
  });
}

export function Reasons({ verdict, view: { bucket, verdicts, reasons }, scope }: ReasonsProps): ReactNode {
  const title = wordsOf(verdict);
  const total = totalOf(verdicts.filter((row) => row.verdict === verdict));
  const rows = (verdict === "no_trade" ? verdicts : reasons).filter((row) => row.verdict === verdict);
  const ranked = [...new Set(rows.map(({ value }) => value))]
    .map((code) => ({ code, n: totalOf(rows.filter(({ value }) => value === code)) }))
    .sort((a, b) => b.n - a.n);
  const palette = PALETTES[verdict];
  const colourAt = (rank: number): string => palette[Math.min(rank, palette.length - 1)] ?? neutral;
  const series = ranked.map(({ code }, rank) => ({ key: code || "all", label: labelOf(code), colour: colourAt(rank) }));
  const stepMs = bucket === "hour" ? HOUR_MS : DAY_MS;
  const hrefOf = ({ at }: BarPoint, key: string): string =>
    scopedHref(scope, { verdict, code: key === "all" ? null : key, from: at, to: iso(msOf(at) + stepMs) });
  const aside = (
    <Link href={scopedHref(scope, { verdict })} className="link py-1">
      {counted(total, "decision")}
    </Link>
  );
  return (
    <Section title={title} aside={aside}>
      {total === 0 ? (
        <SectionBody className="text-muted">None in this range.</SectionBody>
      ) : (
        <SectionBody className="flex flex-col gap-1">
          <StackedBars
            label={`${title}, by reason over time`}
            series={series}
            points={pointsOf(rows, verdicts, stepMs)}
            bucket={bucket}
            hrefOf={hrefOf}
            height={140}
          />
          {ranked.map(({ code, n }, index) => (
            <Link
              key={code}
              href={scopedHref(scope, { verdict, code: code || null })}
              prefetch={false}
              className="-mx-1 flex items-baseline gap-2 rounded-md p-1 hover:bg-hover"
            >
              <Swatch colour={colourAt(index)} />
              {labelOf(code)} <span className="ml-auto font-medium tabular-nums">{formatCount(n)}</span>
            </Link>
          ))}
        </SectionBody>
      )}
    </Section>
  );
}
