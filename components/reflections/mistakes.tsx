import Link from "next/link";
import type { ReactNode } from "react";
import { Money } from "@/components/history/figures";
import { tradesHref } from "@/components/history/links";
import { Badge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { counted } from "@/lib/features/history/report/wording";
import type { Reflection } from "@/lib/features/memory/reflection/reflect";
import { MISTAKE_LABELS, moneyLabel, NO_MISTAKES } from "@/lib/features/memory/reflection/wording";

export function Mistakes({ account, reflection }: { account: string; reflection: Reflection }): ReactNode {
  const { mistakes, mistakeTotal: total, currency } = reflection;
  const title = `Mistakes, ${currency}`;
  if (mistakes.length === 0) {
    return (
      <Section title={title}>
        <SectionBody className="text-muted">{NO_MISTAKES}</SectionBody>
      </Section>
    );
  }
  const cut = total.trades > mistakes.length ? `; the largest ${mistakes.length} are shown` : "";
  return (
    <Section title={title} aside={`${counted(total.trades, "trade")}, ${moneyLabel(total.net, currency)}${cut}`}>
      <Table label={title}>
        <thead>
          <Row>
            <HeadCell>Closed</HeadCell>
            <HeadCell>Symbol</HeadCell>
            <HeadCell numeric>Net</HeadCell>
            <HeadCell>Why it is listed</HeadCell>
          </Row>
        </thead>
        <tbody>
          {mistakes.map(({ id, closedAt, symbol, net, kinds }) => (
            <Row key={id} className="whitespace-nowrap">
              <Cell>
                <Link prefetch={false} href={tradesHref({ account, currency, trade: id })} className="link">
                  <Time value={closedAt} />
                </Link>
              </Cell>
              <Cell className="font-medium">{symbol}</Cell>
              <Cell numeric>
                <Money value={net} currency={currency} />
              </Cell>
              <Cell className="space-x-1">
                {kinds.map((kind) => (
                  <Badge key={kind} tone="warn">
                    {MISTAKE_LABELS[kind]}
                  </Badge>
                ))}
              </Cell>
            </Row>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
