import { ChevronRight, ChevronsLeft } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState, FailedState, NoMatchState } from "@/components/ui/states";
import type { DecisionPage } from "@/lib/queries/list-decisions";
import { DecisionTable } from "./decision-table";
import { decisionsHref, type FilterParams } from "./filter-params";

const SHOW_ALL = (
  <Button asChild>
    <Link href="/decisions">Show all decisions</Link>
  </Button>
);

export function UnusableFilter({ problem }: { problem: string }): ReactNode {
  return (
    <FailedState title="This filter cannot be used" action={SHOW_ALL}>
      {problem}
    </FailedState>
  );
}

export function DecisionResults({ page, params }: { page: DecisionPage; params: FilterParams }): ReactNode {
  const { items, nextCursor } = page;
  if (items.length === 0) {
    return Object.values(params).some(Boolean) ? (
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
      <DecisionTable rows={items} />
      <nav aria-label="Paging" className="flex min-h-12 items-center gap-2 border-t px-4 py-2 md:px-6">
        <p className="flex-1 text-muted">{items.length} shown, newest first</p>
        {params.cursor && (
          <Button asChild size="sm">
            <Link href={decisionsHref({ ...params, cursor: null })}>
              <ChevronsLeft /> Newest
            </Link>
          </Button>
        )}
        {nextCursor && (
          <Button asChild size="sm">
            <Link href={decisionsHref({ ...params, cursor: nextCursor })}>
              Older <ChevronRight />
            </Link>
          </Button>
        )}
      </nav>
    </>
  );
}
