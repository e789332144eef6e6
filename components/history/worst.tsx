import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import { DataTable } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import { hourLabel, NO_WORST } from "@/lib/features/history/report/wording";
import { tradesHref } from "./address";
import { ReportMoney, Sample } from "./figures";
import type { ReportProps } from "./report-summary";

interface WorstListProps {
  kind: keyof typeof NO_WORST;
  headers: [string, string];
  currency: string;
  rows: { name: string; link: ReactNode; net: string }[];
}

function WorstList({ kind, headers, currency, rows }: WorstListProps): ReactNode {
  const title = `Worst ${kind}`;
  return (
    <Section title={title}>
      <DataTable
        label={title}
        items={rows}
        empty={<SectionBody className="text-muted">{NO_WORST[kind]}</SectionBody>}
        columns={[
          { head: headers[0], className: "wrap-anywhere font-medium", cell: ({ name }) => name },
          { head: headers[1], cell: ({ link }) => link },
          { head: "Net", numeric: true, cell: ({ net }) => <ReportMoney value={net} currency={currency} /> },
        ]}
      />
    </Section>
  );
}

export function Worst({ account, report }: ReportProps): ReactNode {
  const { currency } = report;
  const symbols = report.worstSymbols.map(({ symbol, trades, net }) => ({
    name: symbol,
    link: <Sample count={trades} of={{ account, currency, symbol }} />,
    net,
  }));
  const hours = report.worstHours.map(({ hour, trades, net }) => ({
    name: hourLabel(hour),
    link: <Sample count={trades} of={{ account, currency, hour }} />,
    net,
  }));
  const trades = report.worstTrades.map(({ id, symbol, closedAt, net }) => ({
    name: symbol,
    link: (
      <TextLink href={tradesHref({ account, currency, trade: id })}>
        <Time value={closedAt} show="date" />
      </TextLink>
    ),
    net,
  }));
  return (
    <div className="grid gap-4 xl:grid-cols-3">
      <WorstList kind="symbols" headers={["Symbol", "Sample"]} currency={currency} rows={symbols} />
      <WorstList kind="hours" headers={["Entry hour", "Sample"]} currency={currency} rows={hours} />
      <WorstList kind="trades" headers={["Symbol", "Closed"]} currency={currency} rows={trades} />
    </div>
  );
}
