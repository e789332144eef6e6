"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useLive } from "@/components/data/use-live";
import { EvidenceBadge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { formatCount, formatDecimal } from "@/components/ui/format";
import { ErrorNotice, Notice, OutOfDate } from "@/components/ui/notice";
import { SkeletonRows } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { describeLeft } from "@/lib/core/closing/wording";
import { counted } from "@/lib/core/wording";
import type { Closing, ScopeParams } from "@/lib/features/accounts/halts";

const POLL_MS = 1000;
const IDLE_POLL_MS = 3000;
const MOST_NAMED = 10;

type Left = Closing["left"][number];

function holdingOf({ qty, symbol }: Left): string {
  if (qty === "0") return `An open entry in ${symbol}`;
  return qty.startsWith("-") ? `${formatDecimal(qty.slice(1))} ${symbol}, short` : `${formatDecimal(qty)} ${symbol}`;
}

function LeftList({ closing, label, why }: { closing: Closing; label: string; why(left: Left): ReactNode }): ReactNode {
  const { left, leftCount } = closing;
  return (
    <ul aria-label={label} className="flex flex-col divide-y">
      {left.map((each) => (
        <li key={`${each.account} ${each.symbol}`} className="wrap-anywhere py-1.5">
          <div className="flex flex-wrap items-center justify-between gap-x-3">
            <span className="font-medium">{holdingOf(each)}</span>
            <span className="flex items-center gap-2">
              {each.account} <EvidenceBadge level={each.evidence} />
            </span>
          </div>
          <p className="text-muted">{why(each)}</p>
        </li>
      ))}
      {leftCount > left.length && <li className="py-1.5 text-muted">And {formatCount(leftCount - left.length)} more.</li>}
    </ul>
  );
}

function Unconfirmed({ unconfirmed }: Closing): ReactNode {
  if (unconfirmed.length === 0) return null;
  const more = unconfirmed.length > MOST_NAMED ? ` and ${formatCount(unconfirmed.length - MOST_NAMED)} more` : "";
  return (
    <Notice tone="doubt">
      The venue has not confirmed what is held in {unconfirmed.slice(0, MOST_NAMED).join(", ")}
      {more}, so there may be more than is listed.
    </Notice>
  );
}

function previewNote({ evidence, obstacle }: Left): string | null {
  if (evidence === "shadow") return "A shadow account only records its close.";
  return obstacle && "The venue cannot trade it just now, so its close may have to wait.";
}

/** What a flatten would close. It never holds up the button, since a slow query must not stand before a halt. */
export function ClosingPreview({ scope }: { scope: ScopeParams }): ReactNode {
  const { data, error, isFetchedAfterMount } = useLive("readClosing", { ...scope, preview: true }, { everyMs: POLL_MS });
  if (error) return <ErrorNotice error={error} lead="The positions could not be read:" />;
  if (!data || !isFetchedAfterMount) return <SkeletonRows rows={2} />;
  return (
    <div className="flex flex-col gap-1">
      <p className="font-medium">{data.leftCount === 0 ? "No position is known to be open." : "It will close:"}</p>
      <div className="max-h-56 overflow-y-auto" tabIndex={data.leftCount > 4 ? 0 : undefined}>
        <LeftList closing={data} label="What it will close" why={previewNote} />
      </div>
      <Unconfirmed {...data} />
    </div>
  );
}

function whyLeft(left: Left): ReactNode {
  return (
    <>
      {describeLeft(left)}{" "}
      {left.retry && (
        <>
          Waiting to try again at <Time value={left.retry.at} />.{" "}
        </>
      )}
      {left.decisionId && (
        <Link href={`/decisions/${left.decisionId}`} prefetch={false} className="link whitespace-nowrap">
          Open the trace
        </Link>
      )}
    </>
  );
}

function Progress({ closing }: { closing: Closing }): ReactNode {
  const { accounts, leftCount, unconfirmed } = closing;
  if (accounts === 0) return <Notice>No account is being closed.</Notice>;
  if (leftCount + unconfirmed.length === 0) {
    return (
      <Notice tone="good">
        Nothing is left to close: {accounts === 1 ? "1 account is" : `${formatCount(accounts)} accounts are`} flat.
      </Notice>
    );
  }
  return (
    <div className="flex flex-col gap-1">
      {leftCount > 0 && <p className="font-medium">{counted(leftCount, "position")} left to close:</p>}
      <LeftList closing={closing} label="What is left" why={whyLeft} />
      <Unconfirmed {...closing} />
    </div>
  );
}

/** What is left, until nothing is. */
export function ClosingProgress({ scope }: { scope: ScopeParams }): ReactNode {
  const { data, error, isFetchedAfterMount } = useLive("readClosing", scope, { everyMs: POLL_MS });
  return (
    <>
      <OutOfDate error={error} />
      {data && isFetchedAfterMount ? <Progress closing={data} /> : !error && <SkeletonRows rows={2} />}
    </>
  );
}

/** For a page. It shows nothing while no account of the scope is being closed. */
export function ClosingSection({ scope }: { scope: ScopeParams }): ReactNode {
  const { data, error, isFetchedAfterMount } = useLive("readClosing", scope, { everyMs: IDLE_POLL_MS });
  if (!data?.accounts || !isFetchedAfterMount) return null;
  return (
    <Section title="Closing every position">
      <SectionBody className="flex flex-col gap-2">
        <OutOfDate error={error} />
        <Progress closing={data} />
      </SectionBody>
    </Section>
  );
}
