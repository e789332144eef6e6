"use client";

import { ChevronRight, ChevronsLeft } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { useLive } from "@/components/data/use-live";
import { LinkButton } from "@/components/ui/button";
import { EmptyState, FailedState, NoMatchState } from "@/components/ui/states";
import type { DecisionFilter, DecisionPage } from "@/lib/features/decisions/list/list-decisions";
import { DecisionTable } from "./decision-table";
import { decisionsHref, filterParams } from "./filter-params";
import { KeyHint } from "./list-keys";

const TAIL_EVERY_MS = 2000;

const SHOW_ALL = <LinkButton href="/decisions">Show all decisions</LinkButton>;

export function UnusableFilter({ problem }: { problem: string }): ReactNode {
  return (
    <FailedState title="This filter cannot be used" action={SHOW_ALL}>
      {problem}
    </FailedState>
  );
}

interface ResultsProps {
  page: DecisionPage;
  filter: DecisionFilter;
}

export function DecisionResults({ page, filter }: ResultsProps): ReactNode {
  const [{ live }] = useQueryStates(filterParams);
  const tailing = Boolean(live) && !filter.cursor;
  const tail = useLive("listDecisions", filter, { everyMs: TAIL_EVERY_MS, enabled: tailing });
  const fresh = tailing && tail.isFetchedAfterMount && !tail.isPlaceholderData ? tail.data : undefined;
  return (
    <>
      {tailing && tail.error && (
        <p role="alert" className="border-b bg-warn-soft px-4 py-2 text-warn md:px-6">
          The list is not being updated, and will try again. {tail.error.message}
        </p>
      )}
      <PagedTable page={fresh ?? page} filter={filter} />
    </>
  );
}

function PagedTable({ page: { items, nextCursor }, filter }: ResultsProps): ReactNode {
  const [params] = useQueryStates(filterParams);
  if (items.length === 0) {
    return Object.values(filter).some(Boolean) ? (
      <NoMatchState title="No decision matches" action={SHOW_ALL}>
        A decision has to meet every filter, and hold every word searched for.
      </NoMatchState>
    ) : (
      <EmptyState title="No decisions yet">
        One appears when an agent takes a snapshot with <code>POST /api/v1/snapshots</code> and proposes an action with{" "}
        <code>POST /api/v1/decisions</code>.
      </EmptyState>
    );
  }
  return (
    <>
      <DecisionTable rows={items} chosen={params.columns} />
      <nav aria-label="Paging" className="flex min-h-12 items-center gap-2 border-t px-4 py-2 md:px-6">
        <p className="flex-1 text-muted">{items.length} shown, newest first</p>
        <KeyHint />
        {params.cursor && (
          <LinkButton size="sm" href={decisionsHref({ ...params, cursor: null })}>
            <ChevronsLeft /> Newest
          </LinkButton>
        )}
        {nextCursor && (
          <LinkButton size="sm" href={decisionsHref({ ...params, cursor: nextCursor, live: null })}>
            Older <ChevronRight />
          </LinkButton>
        )}
      </nav>
    </>
  );
}
