import { Brain } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { MemoryPage } from "@/lib/features/memory/browse/list-memory";
import type { MemoryFilter } from "@/lib/features/memory/browse/params";
import { kindOf, StateBadges } from "./badges";
import { LinkButton, Pager } from "./pager";
import { itemHref, memoryHref } from "./params";

const WIDE = "hidden whitespace-nowrap lg:table-cell";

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
      <Table label="Memory">
        <thead className="bg-panel">
          <Row>
            <HeadCell>Item</HeadCell>
            <HeadCell>State</HeadCell>
            {["Kind", "Account", "Symbol", "Source", "Observed"].map((name) => (
              <HeadCell key={name} className={WIDE}>
                {name}
              </HeadCell>
            ))}
          </Row>
        </thead>
        <tbody>
          {items.map((item) => (
            <Row key={item.seq} className="hover:bg-panel">
              <Cell className="w-full max-w-0 truncate" title={item.excerpt}>
                <Link href={itemHref(item.seq, { asOf: filter.asOf })} prefetch={false} className="link mr-2 font-medium">
                  {item.id}
                </Link>
                <span className="max-lg:block max-lg:truncate">{item.excerpt}</span>
              </Cell>
              <Cell>
                <StateBadges lapses={item.lapses} isClaim={!item.kind} />
              </Cell>
              <Cell className={WIDE}>{kindOf(item)}</Cell>
              <Cell className={`${WIDE} max-w-40 truncate`}>{item.owner ?? <span className="text-muted">Any</span>}</Cell>
              <Cell className={WIDE}>{item.symbol}</Cell>
              <Cell className={`${WIDE} max-w-40 truncate`}>{item.source}</Cell>
              <Cell className={WIDE}>
                <Time value={item.observedAt} />
              </Cell>
            </Row>
          ))}
        </tbody>
      </Table>
      <Pager before={filter.before} older={older} hrefOf={(before) => memoryHref({ ...filter, before })} />
    </Card>
  );
}
