"use client";

import { Scale } from "lucide-react";
import { parseAsBoolean, parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useActionDialog } from "@/components/data/action-dialog";
import { useLive } from "@/components/data/use-live";
import { useViewer } from "@/components/data/viewer-context";
import { EvidenceBadge } from "@/components/ui/badge";
import { Button, LinkButton } from "@/components/ui/button";
import { Nothing, Section, SectionBody } from "@/components/ui/card";
import { Options, Select } from "@/components/ui/field";
import { Notice, OutOfDate } from "@/components/ui/notice";
import { PageBody, PageHeader } from "@/components/ui/page";
import { EmptyState, FailedState, NoMatchState, SkeletonRows } from "@/components/ui/states";
import { can } from "@/lib/core/actor";
import type { AccountRow } from "@/lib/features/accounts/list-accounts";
import { UnwatchedPeriods } from "./unwatched";
import { VenueComparisonSection } from "./venue-comparison";
import { BreakList, Mismatches, UnknownOrders } from "./work-lists";

const PARAMS = { account: parseAsString, all: parseAsBoolean, before: parseAsInteger };

function Work({ account }: { account: AccountRow | undefined }): ReactNode {
  const [{ all, before }, setParams] = useQueryStates(PARAMS, { history: "push" });
  const filter = { account: account?.id, all: all ?? undefined, before: before ?? undefined };
  const { data, error } = useLive("readReconciliation", filter, { everyMs: 2000 });
  const [dialog, open] = useActionDialog();
  const ask = can(useViewer().actor, "operate") && account?.evidence !== "replay" ? open : null;
  const statusPicker = (
    <Select
      aria-label="Breaks to show"
      value={all ? "all" : ""}
      onChange={({ target }) => setParams({ all: target.value ? true : null, before: null })}
    >
      <option value="">Open</option>
      <option value="all">Open and acknowledged</option>
    </Select>
  );
  return (
    <PageBody>
      {account && <VenueComparisonSection account={account.id} ask={ask} />}
      {!data && (error ? <FailedState title="The work list could not be read">{error.message}</FailedState> : <SkeletonRows />)}
      {data && (
        <>
          <OutOfDate error={error} />
          {data.truncated && (
            <Notice tone="warn">
              More accounts need attention than fit on this page. Resolve these first, or choose an account.
            </Notice>
          )}
          {!account && <Mismatches mismatches={data.mismatches} />}
          <UnknownOrders orders={data.unknownOrders} ask={ask} />
          <Section title="Breaks" aside={statusPicker}>
            {data.breaks.length === 0 && (
              <Nothing>
                {before ? "There are no older breaks." : all ? "No break has been recorded." : "No break is open."}
              </Nothing>
            )}
            <BreakList breaks={data.breaks} ask={ask} />
            {(before !== null || data.next !== null) && (
              <SectionBody className="flex justify-end gap-2 border-t">
                {before !== null && <Button onClick={() => setParams({ before: null })}>Newest</Button>}
                {data.next !== null && <Button onClick={() => setParams({ before: data.next })}>Older</Button>}
              </SectionBody>
            )}
          </Section>
          <UnwatchedPeriods />
        </>
      )}
      {dialog}
    </PageBody>
  );
}

export function ReconciliationView({ accounts }: { accounts: AccountRow[] }): ReactNode {
  const [params, setParams] = useQueryStates(PARAMS, { history: "push" });
  const chosen = accounts.find(({ id }) => id === params.account);
  return (
    <>
      <PageHeader title="Reconciliation">
        {chosen && <EvidenceBadge level={chosen.evidence} />}
        <Select
          aria-label="Account"
          className="max-w-56"
          value={chosen?.id ?? ""}
          onChange={({ target }) => setParams({ account: target.value || null, before: null })}
        >
          <option value="">All accounts</option>
          <Options values={accounts.map(({ id }) => id)} />
        </Select>
      </PageHeader>
      {accounts.length === 0 ? (
        <EmptyState
          icon={Scale}
          title="Nothing to reconcile yet"
          action={<LinkButton href="/accounts">Go to accounts</LinkButton>}
        >
          Once there is an account, our ledger is compared with its venue here.
        </EmptyState>
      ) : params.account && !chosen ? (
        <NoMatchState title="No such account" action={<Button onClick={() => setParams(null)}>Show all accounts</Button>}>
          It does not exist, or it is not one of yours.
        </NoMatchState>
      ) : (
        <Work key={chosen?.id} account={chosen} />
      )}
    </>
  );
}
