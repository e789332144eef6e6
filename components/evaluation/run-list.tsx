import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { DataTable } from "@/components/ui/data-table";
import { wordsOf } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import type { EvaluationRun } from "@/lib/features/research/evaluation-runs";

const TONES = { running: "info", done: "neutral", failed: "bad", cancelled: "neutral" } as const;

export function RunList({ runs, shown }: { runs: EvaluationRun[]; shown?: string }): ReactNode {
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
        { head: "Status", cell: ({ state }) => <Badge tone={TONES[state.status]}>{wordsOf(state.status)}</Badge> },
        { head: "Started", cell: ({ startedAt }) => <Time value={startedAt} /> },
        { head: "By", cell: ({ by }) => by },
      ]}
    />
  );
}
