import Link from "next/link";
import type { ReactNode } from "react";
import { RunStatusBadge } from "@/components/runs/run-status-badge";
import { wordsOf } from "@/components/ui/format";
import { type Column, DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { RunSummary } from "@/lib/features/research/runs/run";
import { whole } from "./figures";

function outcomeOf({ status, progress, summary }: RunSummary): string {
  if (status !== "running") return summary ?? "";
  return progress.total ? `${whole(progress.done)} of ${whole(progress.total)}` : "Starting";
}

const COLUMNS: Column<RunSummary>[] = [
  {
    head: "Run",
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
  { head: "Kind", cell: ({ kind }) => wordsOf(kind) },
  { head: "Status", cell: ({ status }) => <RunStatusBadge status={status} /> },
  {
    head: "Outcome",
    cell: (run) => (
      <span title={outcomeOf(run)} className="block max-w-72 truncate">
        {outcomeOf(run)}
      </span>
    ),
  },
  { head: "Trials", numeric: true, cell: ({ trials }) => whole(trials || null) },
  { head: "Started", cell: ({ startedAt }) => <Time value={startedAt} /> },
];

export function ResearchRunList({ runs }: { runs: RunSummary[] }): ReactNode {
  return <DataTable label="Runs" className="whitespace-nowrap" items={runs} columns={COLUMNS} />;
}
