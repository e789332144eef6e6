"use client";

import type { ReactNode } from "react";
import { useLive } from "@/components/data/use-live";
import { wordsOf } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import type { Overview } from "@/lib/features/overview/overview";
import { type OverviewParams, RANGES, type Range } from "@/lib/features/overview/params";
import { ChoiceLinks } from "./choice-links";
import { LimitsTable } from "./limits-table";
import { overviewHref } from "./overview-params";
import { TopReasons } from "./top-reasons";
import { VerdictHistory } from "./verdict-history";

const POLL_MS = 15_000;
const RANGE_LABELS: Record<Range, string> = { "24h": "24 hours", "7d": "7 days", "30d": "30 days", all: "All time" };

/** The figures of one evidence level: those of different levels are never added. */
export function Activity({ params, initial }: { params: OverviewParams; initial: Overview }): ReactNode {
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
      {error && <Notice tone="bad">These figures may be out of date: {error.message}</Notice>}
      <div className="grid gap-4 lg:grid-cols-[2fr_1fr] lg:*:grid">
        <VerdictHistory overview={overview} allTimeHref={hrefWith({ range: "all" })} />
        <TopReasons overview={overview} />
      </div>
      <LimitsTable overview={overview} pageHref={(page) => hrefWith({ page })} />
    </>
  );
}
