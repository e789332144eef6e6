"use client";

import { createColumnHelper, tableFeatures, useTable } from "@tanstack/react-table";
import clsx from "clsx";
import Link from "next/link";
import { type ReactNode, useMemo } from "react";
import { Badge, EvidenceBadge, HoldBadge, OrderBadge, VerdictBadge } from "@/components/ui/badge";
import { formatAction, wordsOf } from "@/components/ui/format";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { DecisionRow } from "@/db/schema";
import { COLUMN_TITLES, type ColumnId, shownColumns } from "./columns";

function ActionLink({ row }: { row: DecisionRow }): ReactNode {
  const verb = row.actionType === "order" && row.side ? row.side : row.actionType;
  // The link's box covers the whole row, so that a click anywhere opens the trace.
  return (
    <Link
      href={`/decisions/${row.id}`}
      prefetch={false}
      data-row-link
      className="scroll-my-16 font-medium tabular-nums outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
    >
      {formatAction(verb, row.qty, row.symbol)}
    </Link>
  );
}

function Verdict({ row }: { row: DecisionRow }): ReactNode {
  return (
    <span className="inline-flex gap-1 align-middle">
      <VerdictBadge verdict={row.verdict} />
      {row.kind === "evaluation" && <Badge>Pre-check</Badge>}
    </span>
  );
}

function Outcome({ row }: { row: DecisionRow }): ReactNode {
  if (row.orderStatus) return <OrderBadge status={row.orderStatus} />;
  return row.holdStatus ? <HoldBadge status={row.holdStatus} /> : <span className="text-muted">–</span>;
}

/** A summary opens by restating the action, which has a column of its own. */
const RESTATED_ACTION = /^Asked to .+?\. (?=[A-Z])/;

function Summary({ row }: { row: DecisionRow }): ReactNode {
  return (
    <>
      {row.flags.map((flag) => (
        <Badge key={flag} tone="warn" className="mr-1.5">
          {wordsOf(flag)}
        </Badge>
      ))}
      {row.summary.replace(RESTATED_ACTION, "")}
    </>
  );
}

const features = tableFeatures({});
const helper = createColumnHelper<typeof features, DecisionRow>();

const CELLS: Record<ColumnId, (row: DecisionRow) => ReactNode> = {
  at: (row) => <Time value={row.at} className="text-muted" />,
  action: (row) => <ActionLink row={row} />,
  verdict: (row) => <Verdict row={row} />,
  summary: (row) => <Summary row={row} />,
  codes: (row) => row.codes.map(wordsOf).join(", "),
  flags: (row) => row.flags.map(wordsOf).join(", "),
  outcome: (row) => <Outcome row={row} />,
  account: (row) => row.account,
  agent: (row) => row.agent,
  strategy: (row) => row.strategy,
  model: (row) => row.model,
  mandateVersion: (row) => `Version ${row.mandateVersion}`,
  requestId: (row) => row.requestId,
  evidence: (row) => <EvidenceBadge level={row.evidence} />,
};

const DETAIL = "max-w-56 truncate text-muted max-md:hidden";
const EDGES = "md:first:pl-6 md:last:pr-6";
/** On a phone a row folds into a small card: action and verdict, the sentence, then time, account and evidence. */
const CELL_CLASSES: Record<string, string> = {
  at: "max-md:order-4",
  action: "max-md:order-1 max-md:col-span-2 max-md:truncate",
  verdict: "max-md:order-2 max-md:text-right",
  summary:
    "text-muted max-md:order-3 max-md:col-span-3 max-md:whitespace-normal max-md:wrap-anywhere md:w-full md:min-w-48 md:max-w-0 md:truncate",
  outcome: "max-md:hidden",
  account: "max-w-40 truncate max-md:order-5",
  agent: DETAIL,
  strategy: DETAIL,
  model: DETAIL,
  mandateVersion: DETAIL,
  codes: DETAIL,
  flags: DETAIL,
  requestId: DETAIL,
  evidence: "max-md:order-6 max-md:col-start-3 max-md:text-right",
};

export function DecisionTable({ rows, chosen }: { rows: DecisionRow[]; chosen: string[] | null }): ReactNode {
  const columns = useMemo(
    () =>
      shownColumns(chosen).map((id) =>
        helper.display({ id, header: COLUMN_TITLES[id], cell: ({ row }) => CELLS[id](row.original) }),
      ),
    [chosen],
  );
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
            className="relative grid-cols-[auto_minmax(0,1fr)_auto] gap-x-2 gap-y-1 focus-within:bg-panel hover:bg-panel max-md:grid max-md:px-4 max-md:py-2.5"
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
