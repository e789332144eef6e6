import { Brain } from "lucide-react";
import type { ReactNode } from "react";
import { LinkButton } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import { DataTable } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import type { MemoryPage } from "@/lib/features/memory/browse/list-memory";
import type { MemoryFilter } from "@/lib/features/memory/browse/params";
import { kindOf, StateBadges } from "./badges";
import { Pager } from "./pager";
import { itemHref, memoryHref } from "./params";

export function ItemList({ page: { items, older }, filter }: { page: MemoryPage; filter: MemoryFilter }): ReactNode {
  if (items.length === 0) {
    return Object.keys(filter).length > 0 ? (
      <NoMatchState title="No item matches" action={<LinkButton href="/memory">Clear filters</LinkButton>}>
        Try fewer words, other filters or a later time.
      </NoMatchState>
    ) : (
      <EmptyState icon={Brain} title="Nothing is remembered yet">
        An agent stores an item with <code>POST /api/v1/memories</code>. It appears here with its source and what it depends on.
      </EmptyState>
    );
  }
  return (
    <Card>
      <DataTable
        label="Memory"
        rowClassName={() => "hover:bg-panel"}
        headClassName="bg-panel"
        items={items}
        keyOf={(item) => item.seq}
        columns={[
          {
            head: "Item",
            className: "w-full max-w-0 truncate",
            tooltip: (item) => item.excerpt,
            cell: (item) => (
              <>
                <TextLink href={itemHref(item.seq, { asOf: filter.asOf })} className="mr-2 font-medium">
                  {item.id}
                </TextLink>
                <span className="max-lg:block max-lg:truncate">{item.excerpt}</span>
              </>
            ),
          },
          { head: "State", cell: (item) => <StateBadges lapses={item.lapses} isClaim={!item.kind} /> },
          { head: "Kind", hiddenBelow: "lg", className: "whitespace-nowrap", cell: (item) => kindOf(item) },
          {
            head: "Account",
            hiddenBelow: "lg",
            className: "max-w-40 truncate",
            cell: (item) => item.owner ?? <span className="text-muted">Any</span>,
          },
          { head: "Symbol", hiddenBelow: "lg", className: "whitespace-nowrap", cell: (item) => item.symbol },
          { head: "Source", hiddenBelow: "lg", className: "max-w-40 truncate", cell: (item) => item.source },
          { head: "Observed", hiddenBelow: "lg", cell: (item) => <Time value={item.observedAt} /> },
        ]}
      />
      <Pager before={filter.before} older={older} hrefOf={(before) => memoryHref({ ...filter, before })} />
    </Card>
  );
}
