import Link from "next/link";
import type { ReactNode } from "react";
import { wordsOf } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import type { RunSummary } from "@/lib/features/research/runs/run";
import { type Column, FigureTable } from "./figure-table";
import { count } from "./figures";
import { StatusBadge } from "./status-badge";

function outcomeOf({ status, progress, summary }: RunSummary): string {
  if (status !== "running") return summary ?? "";
  return progress.total ? `${count(progress.done)} of ${count(progress.total)}` : "Starting";
}

const COLUMNS: Column<RunSummary>[] = [
  {
    head: "Run",
    words: true,
    cell: ({ id, label }) => (
      <Link
        href={`/research/${id}`}
        prefetch={false}
        title={label}
        className="block max-w-56 truncate font-medium hover:underline"
      >
        {label}
      </Link>
    ),
  },
  { head: "Kind", words: true, cell: ({ kind }) => wordsOf(kind) },
  { head: "Status", words: true, cell: ({ status }) => <StatusBadge status={status} /> },
  {
    head: "Outcome",
    words: true,
    cell: (run) => (
      <span title={outcomeOf(run)} className="block max-w-72 truncate">
        {outcomeOf(run)}
      </span>
    ),
  },
  { head: "Trials", cell: ({ trials }) => count(trials || null) },
  { head: "Started", words: true, cell: ({ startedAt }) => <Time value={startedAt} /> },
];

export function RunList({ runs }: { runs: RunSummary[] }): ReactNode {
  return <FigureTable label="Runs" items={runs} columns={COLUMNS} />;
}
