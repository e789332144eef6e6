"use client";

import { Wallet } from "lucide-react";
import Link from "next/link";
import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useLive } from "@/components/data/use-live";
import { ClosingSection } from "@/components/halts/closing";
import { EvidenceBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Input, Options, Select } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { OutOfDate } from "@/components/ui/notice";
import { PageBody } from "@/components/ui/page";
import { EmptyState, FailedState, NoMatchState, SkeletonRows } from "@/components/ui/states";
import { DataTable } from "@/components/ui/table";
import { EVIDENCE_LEVELS } from "@/lib/core/names";
import { counted } from "@/lib/core/wording";
import type { AccountStatus } from "@/lib/features/accounts/account-status";
import { Balance } from "./balance";
import { StatusBadges } from "./status-badges";

const PARAMS = {
  q: parseAsString,
  evidence: parseAsStringLiteral(EVIDENCE_LEVELS),
  stopped: parseAsBoolean,
  after: parseAsString,
};

function AccountTable({ rows }: { rows: AccountStatus[] }): ReactNode {
  return (
    <Card>
      <DataTable
        label="Accounts"
        rowClassName={() => "relative hover:bg-hover"}
        headClassName="bg-panel"
        items={rows}
        keyOf={(row) => row.id}
        columns={[
          {
            head: "Account",
            cell: (row) => (
              <>
                <Link
                  prefetch={false}
                  href={`/accounts/${row.id}`}
                  className="whitespace-nowrap font-medium after:absolute after:inset-0"
                >
                  {row.id}
                </Link>
                <div className="pb-1 sm:hidden">
                  <EvidenceBadge level={row.evidence} />
                </div>
              </>
            ),
          },
          { head: "State", cell: (row) => <StatusBadges {...row} /> },
          { head: "Evidence", hiddenBelow: "sm", cell: (row) => <EvidenceBadge level={row.evidence} /> },
          { head: "Venue", hiddenBelow: "sm", className: "whitespace-nowrap text-muted", cell: (row) => row.venue },
          { head: "Positions", numeric: true, hiddenBelow: "sm", cell: (row) => row.positions },
          { head: "Open orders", numeric: true, hiddenBelow: "sm", cell: (row) => row.openOrders },
          { head: "Equity", numeric: true, cell: (row) => <Balance value={row.equity} currency={row.currency} /> },
        ]}
      />
    </Card>
  );
}

export function AccountList({ firstStep }: { firstStep: ReactNode }): ReactNode {
  const [params, setParams] = useQueryStates(PARAMS);
  const filter = Object.fromEntries(Object.entries(params).filter(([, value]) => value));
  const { data, error, isPlaceholderData } = useLive("pageAccounts", filter, { everyMs: 3000 });
  const clear = <Button onClick={() => setParams(null)}>Clear the filters</Button>;
  if (data?.total === 0 && !isPlaceholderData && Object.keys(filter).length === 0) {
    return (
      <EmptyState icon={Wallet} title="No accounts yet" action={firstStep}>
        An account joins a venue to the mandate that its agent must trade within.
      </EmptyState>
    );
  }
  return (
    <PageBody>
      <ClosingSection scope={{}} />
      <div className="flex flex-wrap gap-2">
        <Input
          type="search"
          aria-label="Search accounts"
          placeholder="Search accounts"
          maxLength={64}
          className="w-full sm:w-64"
          value={params.q ?? ""}
          onChange={({ target }) => setParams({ q: target.value || null, after: null })}
        />
        <Select
          aria-label="Evidence"
          value={params.evidence ?? ""}
          onChange={({ target }) => setParams({ evidence: PARAMS.evidence.parse(target.value), after: null })}
        >
          <option value="">Any evidence</option>
          <Options values={EVIDENCE_LEVELS} labelOf={wordsOf} />
        </Select>
        <Select
          aria-label="State"
          value={params.stopped ? "stopped" : ""}
          onChange={({ target }) => setParams({ stopped: target.value ? true : null, after: null })}
        >
          <option value="">Any state</option>
          <option value="stopped">Waiting for a resume</option>
        </Select>
      </div>
      {!data && !error && <SkeletonRows />}
      {!data && error && (
        <FailedState title="The accounts could not be read" action={clear}>
          {error.message}
        </FailedState>
      )}
      {data && <OutOfDate error={error} />}
      {data?.rows.length === 0 && (
        <NoMatchState title="No account matches" action={clear}>
          Try part of its name, or fewer filters.
        </NoMatchState>
      )}
      {data && data.rows.length > 0 && (
        <>
          <AccountTable rows={data.rows} />
          <div className="flex items-center gap-2">
            <span className="mr-auto text-muted">
              {data.rows.length} of {counted(data.total, "account")}
            </span>
            {params.after && <Button onClick={() => setParams({ after: null }, { history: "push" })}>First page</Button>}
            {data.next && <Button onClick={() => setParams({ after: data.next }, { history: "push" })}>Next page</Button>}
          </div>
        </>
      )}
    </PageBody>
  );
}
