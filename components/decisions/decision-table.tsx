"use client";

import { createColumnHelper, tableFeatures, useTable } from "@tanstack/react-table";
import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { Badge, EvidenceBadge, HoldBadge, OrderBadge, VerdictBadge } from "@/components/ui/badge";
import { formatDecimal, wordsOf } from "@/components/ui/format";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { DecisionRow } from "@/lib/queries/list-decisions";

function ActionLink({ row }: { row: DecisionRow }): ReactNode {
  const verb = wordsOf(row.actionType === "order" && row.side ? row.side : row.actionType);
  // The link's box covers the whole row, so that a click anywhere opens the trace.
  return (
    <Link
      href={`/decisions/${row.id}`}
      prefetch={false}
      className="font-medium tabular-nums outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
    >
      {[verb, row.qty && formatDecimal(row.qty), row.symbol].filter(Boolean).join(" ")}
    </Link>
  );
}

function Outcome({ row }: { row: DecisionRow }): ReactNode {
  if (row.kind === "evaluation") return <Badge>Pre-check</Badge>;
  if (row.orderStatus) return <OrderBadge status={row.orderStatus} />;
  return row.holdStatus ? <HoldBadge status={row.holdStatus} /> : <span className="text-muted">–</span>;
}

/** A summary opens by restating the action, which has a column of its own. */
const RESTATED_ACTION = /^Asked to .+?\. (?=[A-Z])/;

const features = tableFeatures({});
const helper = createColumnHelper<typeof features, DecisionRow>();
const columns = helper.columns([
  helper.accessor("at", { header: "Time", cell: ({ getValue }) => <Time value={getValue()} className="text-muted" /> }),
  helper.display({ id: "action", header: "Action", cell: ({ row }) => <ActionLink row={row.original} /> }),
  helper.accessor("verdict", { header: "Verdict", cell: ({ getValue }) => <VerdictBadge verdict={getValue()} /> }),
  helper.accessor("summary", { header: "What happened", cell: ({ getValue }) => getValue().replace(RESTATED_ACTION, "") }),
  helper.display({ id: "outcome", header: "Order", cell: ({ row }) => <Outcome row={row.original} /> }),
  helper.accessor("account", { header: "Account" }),
  helper.accessor("agent", { header: "Agent" }),
  helper.accessor("evidence", { header: "Evidence", cell: ({ getValue }) => <EvidenceBadge level={getValue()} /> }),
]);

const EDGES = "md:first:pl-6 md:last:pr-6";
/** On a phone a row folds into a small card: action and verdict, the sentence, then time and evidence. */
const CELL_CLASSES: Record<string, string> = {
  at: "max-md:order-4",
  action: "max-md:order-1 max-md:truncate",
  verdict: "max-md:order-2 max-md:text-right",
  summary:
    "text-muted max-md:order-3 max-md:col-span-2 max-md:whitespace-normal max-md:wrap-anywhere md:w-full md:min-w-48 md:max-w-0 md:truncate",
  outcome: "max-md:hidden",
  account: "max-w-40 truncate max-md:hidden",
  agent: "max-w-36 truncate text-muted max-2xl:hidden",
  evidence: "max-md:order-5 max-md:text-right",
};

export function DecisionTable({ rows }: { rows: DecisionRow[] }): ReactNode {
  const table = useTable({ features, columns, data: rows, getRowId: (row) => row.id });
  return (
    <Table label="Decisions" className="max-md:block">
      <thead className="bg-panel max-md:hidden">
        {table.getHeaderGroups().map((group) => (
          <Row key={group.id}>
            {group.headers.map((header) => (
              <HeadCell key={header.id} className={clsx(EDGES, CELL_CLASSES[header.column.id])}>
                <table.FlexRender header={header} />
              </HeadCell>
            ))}
          </Row>
        ))}
      </thead>
      <tbody className="max-md:block">
        {table.getRowModel().rows.map((row) => (
          <Row
            key={row.id}
            className="relative grid-cols-[minmax(0,1fr)_auto] gap-1 hover:bg-panel max-md:grid max-md:px-4 max-md:py-2.5"
          >
            {row.getAllCells().map((cell) => (
              <Cell
                key={cell.id}
                className={clsx("whitespace-nowrap max-md:h-auto max-md:p-0", EDGES, CELL_CLASSES[cell.column.id])}
              >
                <table.FlexRender cell={cell} />
              </Cell>
            ))}
          </Row>
        ))}
      </tbody>
    </Table>
  );
}
