import Link from "next/link";
import type { ReactNode } from "react";
import { RunStatusBadge } from "@/components/runs/run-status-badge";
import { DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { EvaluationRun } from "@/lib/features/research/evaluation-runs";

export function EvaluationRunList({ runs, shown }: { runs: EvaluationRun[]; shown?: string }): ReactNode {
  return (
    <DataTable
      label="Runs"
      className="whitespace-nowrap"
      rowClassName={({ id }) => (id === shown ? "bg-panel" : undefined)}
      items={runs}
      keyOf={({ id }) => id}
      columns={[
        {
          head: "Run",
          className: "max-w-xl truncate",
          cell: ({ id, label }) => (
            <Link href={`/memory/evaluation?run=${id}`} aria-current={id === shown} className="font-medium hover:underline">
              {label}
            </Link>
          ),
        },
        { head: "Status", cell: ({ state }) => <RunStatusBadge status={state.status} /> },
        { head: "Started", cell: ({ startedAt }) => <Time value={startedAt} /> },
        { head: "By", cell: ({ by }) => by },
      ]}
    />
  );
}
