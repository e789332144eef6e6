"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useLive } from "@/components/data/use-live";
import { Nothing, Section, SectionBody } from "@/components/ui/card";
import { formatDuration } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Unwatched } from "@/lib/features/accounts/unwatched";

const POLL_MS = 10_000;
const TITLE = "When nothing was watching";

/** For the overview: the latest period, until a day after its end. */
export function UnwatchedNotice({ initial }: { initial: Unwatched | null }): ReactNode {
  const { data = initial } = useLive("readUnwatched", {}, { everyMs: POLL_MS, initialData: initial });
  const latest = data?.periods[0];
  if (!latest?.inLastDay) return null;
  return (
    <Notice tone={latest.to ? "warn" : "bad"}>
      Nothing {latest.to ? "was" : "has been"} watching the accounts for {formatDuration(latest.lengthMs)},{" "}
      {latest.to ? "until" : "since"} <Time value={latest.to ?? latest.from} />.{" "}
      <Link href="/reconciliation" className="underline">
        See these periods
      </Link>
    </Notice>
  );
}

export function UnwatchedPeriods(): ReactNode {
  const { data, error } = useLive("readUnwatched", {}, { everyMs: POLL_MS });
  if (error) return <Notice tone="bad">The periods when nothing was watching could not be read: {error.message}</Notice>;
  if (!data) return null;
  return (
    <Section title={TITLE} aside={data.more && `The latest ${data.periods.length}`}>
      {data.periods.length === 0 ? (
        <Nothing>The accounts have been watched without a pause of more than a minute.</Nothing>
      ) : (
        <>
          <SectionBody className="border-b text-muted">
            No server finished a pass over the accounts. Orders and stops at a broker stayed in force, but fills and loss limits
            may have been noticed late.
          </SectionBody>
          <DataTable
            label={TITLE}
            items={data.periods}
            columns={[
              { head: "From", cell: ({ from }) => <Time value={from} /> },
              { head: "Until", cell: ({ to }) => (to ? <Time value={to} /> : "Now") },
              { head: "Length", numeric: true, className: "whitespace-nowrap", cell: ({ lengthMs }) => formatDuration(lengthMs) },
            ]}
          />
        </>
      )}
    </Section>
  );
}
