import Link from "next/link";
import { Fragment, type ReactNode } from "react";
import { ReportMoney } from "@/components/history/figures";
import { tradesHref } from "@/components/history/links";
import { Badge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { NoMatchState } from "@/components/ui/states";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { counted } from "@/lib/core/wording";
import { PERIOD_UNITS } from "@/lib/features/memory/reflection/period";
import type { AccountReflections } from "@/lib/features/memory/reflection/read-reflections";
import type { Reflection } from "@/lib/features/memory/reflection/reflect";
import {
  METHOD,
  MISTAKE_LABELS,
  moneyLabel,
  NO_MISTAKES,
  periodLabel,
  winsLabel,
} from "@/lib/features/memory/reflection/wording";
import { DecayTable, DriftTable } from "./comparisons";

function Mistakes({ account, reflection }: { account: string; reflection: Reflection }): ReactNode {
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
                <ReportMoney value={net} currency={currency} />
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

export function Reflections({ account, view }: { account: string; view: AccountReflections }): ReactNode {
  if (view.reflections.length === 0) {
    return (
      <NoMatchState title={`No trade closed in this ${PERIOD_UNITS[view.period.kind]}`}>
        {periodLabel(view.period)}. Choose {view.earlier ? "Earlier" : "Later"} for the nearest one with a trade.
      </NoMatchState>
    );
  }
  return (
    <>
      {view.reflections.map((reflection) => (
        <Fragment key={reflection.currency}>
          <div>
            <h2 className="font-semibold text-base">{periodLabel(view.period)}</h2>
            <p>
              Net <ReportMoney value={reflection.period.net} currency={reflection.currency} />. Won {winsLabel(reflection.period)}
              . Most losses in a row: {reflection.period.longestLosingStreak}.
            </p>
          </div>
          <DriftTable reflection={reflection} />
          <DecayTable reflection={reflection} />
          <Mistakes account={account} reflection={reflection} />
        </Fragment>
      ))}
      <p className="text-muted text-xs">{METHOD}</p>
    </>
  );
}
