import type { ReactNode } from "react";
import { EvidenceBadge } from "@/components/ui/badge";
import { LinkButton } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/states";
import { type Column, DataTable } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import type { Headline, ReportList } from "@/lib/features/reports/list-reports";
import { type ReportParams, reportPath } from "@/lib/features/reports/params";
import { dayInWords, money, nameOf, resultInWords } from "@/lib/features/reports/wording";

const STATUS_WORDS: Record<Headline["status"], string> = { not_begun: ", not begun", under_way: ", so far", ended: "" };
const UNKNOWN = <span className="text-muted">Unknown</span>;

export function ReportListView({ list, params }: { list: ReportList; params: ReportParams }): ReactNode {
  const { headlines, page, pages } = list;
  const { period, date } = params;
  if (headlines.length === 0) {
    return (
      <EmptyState title="No accounts yet" action={<LinkButton href="/accounts">Go to Accounts</LinkButton>}>
        Each account and group has a report for every day and week.
      </EmptyState>
    );
  }
  const columns: Column<Headline>[] = [
    {
      head: "Report",
      className: "wrap-anywhere min-w-28",
      cell: (row) =>
        row.status === "not_begun" ? nameOf(row) : <TextLink href={reportPath(row, { period, date })}>{nameOf(row)}</TextLink>,
    },
    {
      head: "Evidence",
      className: "space-x-1",
      cell: ({ evidence }) => evidence.map((level) => <EvidenceBadge key={level} level={level} />),
    },
    {
      head: period === "day" ? "Day" : "Week from",
      hiddenBelow: "md",
      cell: ({ firstDay, timezone, status }) => `${dayInWords(firstDay)}, ${timezone}${STATUS_WORDS[status]}`,
    },
    {
      head: "Result",
      numeric: true,
      className: "whitespace-nowrap",
      cell: ({ figures, currency }) => (figures ? resultInWords(figures.result, currency) : UNKNOWN),
    },
    {
      head: "Equity",
      numeric: true,
      hiddenBelow: "sm",
      className: "whitespace-nowrap",
      cell: ({ figures, currency }) => (figures ? `${money(figures.closingEquity)} ${currency}` : UNKNOWN),
    },
  ];
  const pageLink = (to: number, label: string): ReactNode =>
    to >= 1 && to <= pages && <TextLink href={reportPath(null, { period, date, page: to })}>{label}</TextLink>;
  const pager = pages > 1 && (
    <>
      {pageLink(page - 1, "Previous")}
      <span>
        Page {page} of {pages}
      </span>
      {pageLink(page + 1, "Next")}
    </>
  );
  return (
    <Section title="Groups and accounts" aside={pager}>
      <DataTable label="Reports" items={headlines} columns={columns} />
    </Section>
  );
}
