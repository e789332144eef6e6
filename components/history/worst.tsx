import Link from "next/link";
import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { hourLabel, NO_WORST } from "@/lib/features/history/report/wording";
import { ReportMoney, Sample } from "./figures";
import { tradesHref } from "./links";
import type { ReportProps } from "./report-summary";

interface WorstListProps {
  kind: keyof typeof NO_WORST;
  headers: [string, string];
  currency: string;
  rows: { key: string | number; name: string; link: ReactNode; net: string }[];
}

function WorstList({ kind, headers, currency, rows }: WorstListProps): ReactNode {
  const title = `Worst ${kind}`;
  return (
    <Section title={title}>
      {rows.length === 0 ? (
        <SectionBody className="text-muted">{NO_WORST[kind]}</SectionBody>
      ) : (
        <Table label={title}>
          <thead>
            <Row>
              <HeadCell>{headers[0]}</HeadCell>
              <HeadCell>{headers[1]}</HeadCell>
              <HeadCell numeric>Net</HeadCell>
            </Row>
          </thead>
          <tbody>
            {rows.map(({ key, name, link, net }) => (
              <Row key={key}>
                <Cell className="wrap-anywhere font-medium">{name}</Cell>
                <Cell>{link}</Cell>
                <Cell numeric>
                  <ReportMoney value={net} currency={currency} />
                </Cell>
              </Row>
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}

export function Worst({ account, report }: ReportProps): ReactNode {
  const { currency } = report;
  const symbols = report.worstSymbols.map(({ symbol, trades, net }) => ({
    key: symbol,
    name: symbol,
    link: <Sample count={trades} of={{ account, currency, symbol }} />,
    net,
  }));
  const hours = report.worstHours.map(({ hour, trades, net }) => ({
    key: hour,
    name: hourLabel(hour),
    link: <Sample count={trades} of={{ account, currency, hour }} />,
    net,
  }));
  const trades = report.worstTrades.map(({ id, symbol, closedAt, net }) => ({
    key: id,
    name: symbol,
    link: (
      <Link prefetch={false} href={tradesHref({ account, currency, trade: id })} className="link">
        <Time value={closedAt} show="date" />
      </Link>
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
