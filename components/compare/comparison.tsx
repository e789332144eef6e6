import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { nameAction } from "@/components/trace/wording";
import { Card, Section } from "@/components/ui/card";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import type { Trace } from "@/lib/features/decisions/trace/trace";
import { type ComparisonRow, compareTraces } from "./comparison-rows";

export function ComparedDecision({ side, trace: { record, config } }: { side: "A" | "B"; trace: Trace }): ReactNode {
  const { action, decisionId, time } = record.proposed;
  return (
    <Card className="flex flex-col gap-1 p-3">
      <div className="flex flex-wrap items-center gap-x-2">
        <span className="grid size-5 place-items-center rounded bg-ink font-semibold text-canvas text-xs">{side}</span>
        <TextLink href={`/decisions/${decisionId}`} className="wrap-anywhere font-medium">
          {nameAction(action, config.currency)}
        </TextLink>
        <Time value={time} className="ml-auto text-muted text-xs" />
      </div>
      <p className="wrap-anywhere">{record.summary}</p>
    </Card>
  );
}

function Rows({ label, rows }: { label: string; rows: ComparisonRow[] }): ReactNode {
  return (
    <Table label={label} className="table-fixed max-sm:block max-sm:text-xs">
      <thead className="max-sm:block">
        <Row className="grid-cols-2 max-sm:grid max-sm:*:content-center">
          <HeadCell className="w-1/5 max-sm:hidden">Field</HeadCell>
          <HeadCell>A</HeadCell>
          <HeadCell>B</HeadCell>
        </Row>
      </thead>
      <tbody className="max-sm:block">
        {rows.map((row) => (
          <Row key={row.label} className={"grid-cols-2 align-baseline max-sm:grid max-sm:*:h-auto"}>
            <Cell className="wrap-anywhere col-span-2 py-1.5 text-muted max-sm:pb-0 first-letter:uppercase">{row.label}</Cell>
            {(["a", "b"] as const).map((side) => (
              <Cell
                key={side}
                className="wrap-anywhere min-w-0 py-1.5 max-sm:[&_:is(button,.whitespace-nowrap)]:whitespace-normal"
              >
                {row[side] || <span className="text-muted">–</span>}
              </Cell>
            ))}
          </Row>
        ))}
      </tbody>
    </Table>
  );
}

/** Differences lead, and what the two share is folded away. */
export function Comparison({ a, b }: { a: Trace; b: Trace }): ReactNode {
  return (
    <>
      <div className="grid gap-4 md:grid-cols-2">
        <ComparedDecision side="A" trace={a} />
        <ComparedDecision side="B" trace={b} />
      </div>
      {compareTraces(a, b).map(({ title, rows }) => {
        const different = rows.filter(({ differs }) => differs);
        const same = rows.filter(({ differs }) => !differs);
        return (
          <Section key={title} title={title} aside={different.length > 0 ? `${different.length} different` : "No difference"}>
            {different.length > 0 && <Rows label={`${title}: different`} rows={different} />}
            {same.length > 0 && (
              <details className={clsx("group", different.length > 0 && "border-t")}>
                <summary className="flex h-8 items-center gap-1 px-3 text-muted text-xs -outline-offset-2 hover:bg-panel">
                  <ChevronRight className="size-3.5 group-open:rotate-90" />
                  {same.length} {same.length === 1 ? "field is" : "fields are"} the same in both
                </summary>
                <Rows label={`${title}: the same`} rows={same} />
              </details>
            )}
          </Section>
        );
      })}
    </>
  );
}
