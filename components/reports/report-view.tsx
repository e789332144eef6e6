import clsx from "clsx";
import type { ReactNode } from "react";
import { EvidenceBadge } from "@/components/ui/badge";
import { Nothing, Section } from "@/components/ui/card";
import { formatTime } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import type { PeriodReport } from "@/lib/features/reports/read-report";
import { sectionsOf } from "@/lib/features/reports/sections";
import type { ReportCell, ReportSection } from "@/lib/features/reports/sections/section";
import { cautionsOf, datesOf, titleOf } from "@/lib/features/reports/wording";

/** Longer text may break anywhere, so that no name or note pushes a table off the paper. */
const LONGEST_UNBROKEN = 16;

function CellText({ cell }: { cell: ReportCell }): ReactNode {
  const text = typeof cell === "string" ? cell : cell.text;
  const className = text.length > LONGEST_UNBROKEN ? "wrap-anywhere block min-w-32 print:min-w-24" : "whitespace-nowrap";
  return <span className={className}>{typeof cell === "string" ? text : <TextLink href={cell.href}>{text}</TextLink>}</span>;
}

function SectionView({ title, heads, numeric, rows, empty, notes }: ReportSection): ReactNode {
  return (
    <Section title={title}>
      {rows.length === 0 ? (
        <Nothing>{empty}</Nothing>
      ) : (
        <Table label={title} className="max-sm:text-xs max-sm:[&_:is(td,th):not(:first-child)]:pl-0">
          <thead>
            <Row>
              {heads.map((head) => (
                <HeadCell key={head} numeric={numeric.includes(head)}>
                  {head}
                </HeadCell>
              ))}
            </Row>
          </thead>
          <tbody>
            {rows.map(({ cells, rank }, index) => (
              <Row
                key={index}
                className={clsx(rank === "total" && "font-semibold", rank === "part" && "text-muted *:first:pl-7")}
              >
                {heads.map((head, column) => (
                  <Cell key={head} numeric={numeric.includes(head)}>
                    <CellText cell={cells[column] ?? ""} />
                  </Cell>
                ))}
              </Row>
            ))}
          </tbody>
        </Table>
      )}
      {notes.length > 0 && (
        <div className="break-before-avoid border-t px-3 py-2 text-muted text-xs">
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </div>
      )}
    </Section>
  );
}

export function ReportView({ report }: { report: PeriodReport }): ReactNode {
  const cautions = cautionsOf(report);
  const made = formatTime(report.madeAt, report.period.timezone, "second");
  return (
    <article aria-label="Report" data-report className="flex flex-col gap-4 print:block print:space-y-3">
      <div className="flex flex-wrap items-start justify-between gap-2">
        <div className="min-w-0">
          <h2 className="wrap-anywhere font-semibold text-lg">{titleOf(report)}</h2>
          <p className="text-muted">{datesOf(report)}</p>
        </div>
        <div className="flex gap-1">
          {report.evidence.map((level) => (
            <EvidenceBadge key={level} level={level} />
          ))}
        </div>
      </div>
      {cautions.length > 0 && (
        <Notice tone="warn">
          {cautions.map((caution) => (
            <p key={caution}>{caution}</p>
          ))}
        </Notice>
      )}
      {sectionsOf(report).map((section) => (
        <SectionView key={section.title} {...section} />
      ))}
      <p className="text-muted text-xs">
        Made by Countersign at {made.text} {made.zone}.
      </p>
    </article>
  );
}
