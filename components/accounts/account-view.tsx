"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { TimeLine } from "@/components/charts/time-line";
import { type Ask, useActionDialog } from "@/components/data/action-dialog";
import { useLive } from "@/components/data/use-live";
import { useViewer } from "@/components/data/viewer-context";
import { ClosingSection } from "@/components/halts/closing";
import { HaltButtons } from "@/components/halts/halt-buttons";
import { StopNotices } from "@/components/halts/stop-notices";
import { Button } from "@/components/ui/button";
import { Nothing, Section, SectionBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Notice, OutOfDate } from "@/components/ui/notice";
import { PageBody } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/actor";
import { dec, rounded } from "@/lib/core/decimal";
import type { FeedProblem } from "@/lib/core/state/account-state";
import type { AccountSummary } from "@/lib/features/accounts/account-summary";
import { Balance } from "./balance";
import { CashMovesSection, UnexplainedNotice } from "./cash-moves";
import { confirmQuote } from "./confirmations";
import { MarginNotices, MarginSection } from "./margin";
import { OpenOrdersSection } from "./open-orders";
import { PositionsSection } from "./positions";
import { PricesNotice, PricesSection } from "./prices";
import { StatusBadges } from "./status-badges";
import { KeyExpiryNotice, VenueCheckSection } from "./venue-check";

function Controls({ accountStatus, takesHandQuotes, symbols, positions, seen, ask }: AccountSummary & { ask: Ask }): ReactNode {
  const { id, stops } = accountStatus;
  const quotable = [...new Set([...symbols, ...positions.map(({ symbol }) => symbol)])];
  const { actor } = useViewer();
  return (
    <div className="flex flex-wrap gap-2">
      {takesHandQuotes && can(actor, "feed") && <Button onClick={() => ask(confirmQuote(id, quotable))}>Set a quote</Button>}
      <HaltButtons scope={{ account: id }} shown={{ seen, stops }} ask={ask} />
    </div>
  );
}

function Restrictions({ accountStatus }: AccountSummary): ReactNode {
  const { id, stops, closing, evidence } = accountStatus;
  if (evidence === "replay")
    return <Notice>This account is a past history, judged afterwards. Nothing in it can be changed.</Notice>;
  return (
    <>
      <StopNotices stops={stops} />
      {closing && <ClosingSection scope={{ account: id }} />}
    </>
  );
}

const OUTAGES: Partial<Record<FeedProblem["code"], string>> = {
  venue_unavailable: "The venue has not answered",
  portfolio_stale: "The venue's view of the portfolio has been stale",
};

function OutageNotice({ outage }: AccountSummary): ReactNode {
  if (!outage) return null;
  return (
    <Notice tone="bad">
      {OUTAGES[outage.code] ?? "The portfolio has been unreadable"} since <Time value={outage.since} />, so entries abstain. The
      figures below are the last that the gate read, and may be out of date.
    </Notice>
  );
}

function Equity({ risk, cash, onMargin, hasEstimatedFees, readings, accountStatus }: AccountSummary): ReactNode {
  const money = (value: string | null): ReactNode => (
    <Balance value={value} currency={accountStatus.currency} className="font-semibold text-base" />
  );
  return (
    <Section
      title="Equity"
      aside={
        risk && (
          <span>
            Last reading <Time value={risk.readAt} />
          </span>
        )
      }
    >
      <SectionBody className="flex flex-col gap-4">
        <Facts className="max-sm:grid max-sm:grid-cols-2 max-sm:gap-x-4">
          <Fact label="Equity">{money(accountStatus.equity)}</Fact>
          <Fact label={onMargin ? "Collateral" : "Cash"}>{money(cash)}</Fact>
          {hasEstimatedFees && <Fact label="Fees">Estimated, until the venue shows them</Fact>}
          <Fact label="Change on the day">{money(risk && rounded(dec(risk.equity).minus(risk.dayStartEquity)))}</Fact>
          <Fact label="Drawdown from peak">{money(risk && rounded(dec(risk.peakEquity).minus(risk.equity)))}</Fact>
        </Facts>
        {readings.length > 1 ? (
          <TimeLine
            label={`Equity at the last ${readings.length} readings`}
            currency={accountStatus.currency}
            points={readings.map(({ at, equity }) => ({ at, value: equity }))}
          />
        ) : (
          <p className="text-muted">A chart appears once equity has moved.</p>
        )}
      </SectionBody>
    </Section>
  );
}

function Cooldowns({ cooldowns }: AccountSummary): ReactNode {
  return (
    <Section title="Cooldowns">
      {cooldowns.length === 0 && <Nothing>No symbol is cooling down after an exit.</Nothing>}
      {cooldowns.map(({ symbol, exitedAt, until }) => (
        <Facts key={symbol} className="border-b px-3 py-2 last:border-b-0">
          <Fact label="Symbol">{symbol}</Fact>
          <Fact label="Exited">
            <Time value={exitedAt} />
          </Fact>
          <Fact label="No entry until">
            <Time value={until} />
          </Fact>
        </Facts>
      ))}
    </Section>
  );
}

export function AccountView({ initial }: { initial: AccountSummary }): ReactNode {
  const account = initial.accountStatus.id;
  const { data, error } = useLive("readAccountSummary", { account }, { everyMs: 2000, initialData: initial });
  const summary = data ?? initial;
  const [dialog, open] = useActionDialog();
  const ask = can(useViewer().actor, "operate", account) && summary.accountStatus.evidence !== "replay" ? open : null;
  return (
    <PageBody>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
          <StatusBadges {...summary.accountStatus} />
          {summary.prices && <span className="text-muted">Prices from {summary.prices.label}</span>}
          {summary.takesHandQuotes && <span className="text-muted">Quotes set by hand or by a feed</span>}
          <Link href={`/decisions?account=${account}`} className="link">
            View decisions
          </Link>
          <Link href={`/reconciliation?account=${account}`} className="link">
            Compare with the venue
          </Link>
          {summary.atBroker && (
            <a href="#venue-check" className="link">
              {summary.venueCheck ? "View the venue check" : "Check the venue"}
            </a>
          )}
        </div>
        {ask && <Controls {...summary} ask={ask} />}
      </div>
      <OutOfDate error={error} />
      <Restrictions {...summary} />
      <OutageNotice {...summary} />
      <PricesNotice {...summary} />
      <MarginNotices {...summary} />
      <KeyExpiryNotice {...summary} />
      <UnexplainedNotice {...summary} ask={ask} />
      <Equity {...summary} />
      <MarginSection {...summary} />
      <PositionsSection {...summary} ask={ask} />
      <div className="grid gap-4 xl:grid-cols-2">
        <OpenOrdersSection {...summary} ask={ask} />
        <Cooldowns {...summary} />
      </div>
      <PricesSection {...summary} />
      <CashMovesSection {...summary} ask={ask} />
      <VenueCheckSection {...summary} mayOperate={ask !== null} />
      {dialog}
    </PageBody>
  );
}
