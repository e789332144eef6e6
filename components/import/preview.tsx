import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { Section, SectionBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { formatCount, formatDecimal, wordsOf } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { ImportSummary } from "@/lib/features/history/import/import-job";

const POSITIONS_SHOWN = 12;

function FirstFills({ firstFills, currency }: ImportSummary): ReactNode {
  return (
    <DataTable
      label="First fills"
      className="border-t"
      items={firstFills}
      columns={[
        { head: "First fills", cell: (fill) => <Time value={fill.at} /> },
        { head: "Symbol", className: "whitespace-nowrap", cell: (fill) => fill.symbol },
        { head: "Side", cell: (fill) => wordsOf(fill.side) },
        { head: "Quantity", numeric: true, cell: (fill) => <Amount value={fill.qty} /> },
        {
          head: "Price",
          numeric: true,
          cell: (fill) => <Amount value={fill.price} unit="money" currency={fill.currency ?? currency} />,
        },
        {
          head: "Fee",
          numeric: true,
          cell: (fill) => <Amount value={fill.fee} unit="money" currency={fill.feeCurrency ?? fill.currency ?? currency} />,
        },
      ]}
    />
  );
}

export function Preview({ summary }: { summary: ImportSummary }): ReactNode {
  const { result, firstFills, lastFillAt, repeats } = summary;
  const open = Object.entries(result.open).map(([symbol, qty]) => `${formatDecimal(qty)} ${symbol}`);
  const hidden = open.length - POSITIONS_SHOWN;
  const skipped = Object.entries(summary.skipped).map(([type, count]) => `${count} ${type}`);
  if (repeats > 0) skipped.push(`${repeats} listed twice`);
  return (
    <Section title="Preview" aside="Nothing is stored yet">
      <SectionBody className="flex flex-col gap-3">
        <Facts>
          <Fact label="Format">{result.format}</Fact>
          <Fact label="Fills">{formatCount(result.fills)}</Fact>
          <Fact label="New fills">{formatCount(result.newFills)}</Fact>
          <Fact label="New trades">{formatCount(result.newTrades)}</Fact>
          <Fact label="Closed trades in all">{formatCount(result.trades)}</Fact>
          {Object.entries(result.net).map(([currency, net]) => (
            <Fact key={currency} label="Net in all">
              <Amount value={net} unit="money" currency={currency} />
            </Fact>
          ))}
          {lastFillAt && (
            <Fact label="Last fill">
              <Time value={lastFillAt} />
            </Fact>
          )}
          <Fact label="Still open">
            {open.slice(0, POSITIONS_SHOWN).join(", ") || "Nothing"}
            {hidden > 0 && `, and ${hidden} more`}
          </Fact>
          {skipped.length > 0 && <Fact label="Passed over">{skipped.join(", ")}</Fact>}
        </Facts>
        {result.fills > 0 && result.newFills === 0 && <Notice>{result.account} already has every fill in this file.</Notice>}
        {result.gaps.map((gap) => (
          <Notice key={gap} tone="warn">
            {gap}
          </Notice>
        ))}
      </SectionBody>
      {firstFills.length > 0 && <FirstFills {...summary} />}
    </Section>
  );
}
