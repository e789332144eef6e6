"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { StepLines } from "@/components/charts/step-lines";
import { Amount } from "@/components/ui/amount";
import { EvidenceBadge } from "@/components/ui/badge";
import { Nothing, Section, SectionBody } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import { counted } from "@/lib/core/wording";
import type { ActivityCurves } from "@/lib/features/activity/page-parts";
import type { Curve } from "@/lib/features/curves";

function EquityChart({ curve, end }: { curve: Curve; end: string }): ReactNode {
  const { currency, evidence, points, carried, result, isSampled, unreadAccounts, hiddenBefore } = curve;
  const last = points.at(-1);
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
        {evidence.map((level) => (
          <EvidenceBadge key={level} level={level} />
        ))}
        <span>
          <span className="text-muted">Last reading </span>
          <Amount value={last?.equity ?? null} unit="money" currency={currency} className="font-medium" />
        </span>
        <span>
          <span className="text-muted">Result, net of transfers </span>
          <Amount value={result} unit="money" currency={currency} className="font-medium" />
        </span>
      </p>
      <StepLines
        label={`Equity in ${currency}, ${evidence.join(" and ")}`}
        points={last && last.at < end ? [...points, { ...last, at: end }] : points}
        series={[{ name: "Equity", colour: "var(--accent)", valueAt: ({ equity }) => equity }]}
        currency={currency}
      />
      <p className="text-muted text-xs">
        {carried && points.length === 1 && "No reading was stored in this period, so this is the last one before it. "}A fill or
        charge moves these figures when it is booked, which can be later than its place in the timeline.{" "}
        {unreadAccounts > 0 && `It leaves out ${counted(unreadAccounts, "account")} with no reading yet. `}
        {isSampled && "It is sampled, so a low or high may lie between two points. "}
        {hiddenBefore && (
          <>
            Until <Time value={hiddenBefore} /> the group had a member that is not yours.
          </>
        )}
      </p>
    </div>
  );
}

/** The last reading is drawn on to `end`, since none is stored while nothing changes. */
export function EquityCharts({ curves, leftOut, end }: ActivityCurves & { end: string }): ReactNode {
  const read = curves?.filter(({ points }) => points.length > 0) ?? [];
  return (
    <Section title="Equity" aside={leftOut > 0 && `${counted(leftOut, "more curve")}: choose an account or a group`}>
      {read.length > 0 ? (
        <SectionBody className={clsx("grid gap-4", read.length > 1 && "lg:grid-cols-2")}>
          {read.map((curve) => (
            <EquityChart key={`${curve.evidence} ${curve.currency}`} curve={curve} end={end} />
          ))}
        </SectionBody>
      ) : (
        <Nothing>
          {curves
            ? "Equity had not been read by the end of this period."
            : "A group's equity is shown only to someone who has every member."}
        </Nothing>
      )}
    </Section>
  );
}
