import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { wordsOf } from "@/components/ui/format";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { EvaluationRun } from "@/lib/features/research/evaluation-runs";

const TONES = { running: "info", done: "neutral", failed: "bad", cancelled: "neutral" } as const;

export function RunList({ runs, shown }: { runs: EvaluationRun[]; shown?: string }): ReactNode {
  return (
    <Table label="Runs" className="whitespace-nowrap">
      <thead>
        <Row>
          <HeadCell>Run</HeadCell>
          <HeadCell>Status</HeadCell>
          <HeadCell>Started</HeadCell>
          <HeadCell>By</HeadCell>
        </Row>
      </thead>
      <tbody>
        {runs.map(({ id, label, state, startedAt, by }) => (
          <Row key={id} className={id === shown ? "bg-panel" : undefined}>
            <Cell className="max-w-xl truncate">
              <Link href={`/memory/evaluation?run=${id}`} aria-current={id === shown} className="font-medium hover:underline">
                {label}
              </Link>
            </Cell>
            <Cell>
              <Badge tone={TONES[state.status]}>{wordsOf(state.status)}</Badge>
            </Cell>
            <Cell>
              <Time value={startedAt} />
            </Cell>
            <Cell>{by}</Cell>
          </Row>
        ))}
      </tbody>
    </Table>
  );
}
