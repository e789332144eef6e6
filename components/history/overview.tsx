import Link from "next/link";
import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { EvidenceBadge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { HistoryAccount, ImportRow } from "@/lib/features/history/report/accounts";
import { Sample } from "./figures";
import { reportHref } from "./links";

export function HistoryAccounts({ accounts }: { accounts: HistoryAccount[] }): ReactNode {
  return (
    <Section title="Accounts" aside="Choose one for its loss report">
      <Table label="Accounts with a history">
        <thead>
          <Row>
            <HeadCell>Account</HeadCell>
            <HeadCell numeric>Closed</HeadCell>
            <HeadCell>Last closed</HeadCell>
            <HeadCell>Evidence</HeadCell>
          </Row>
        </thead>
        <tbody>
          {accounts.map(({ id, evidence, trades, lastClosedAt }) => (
            <Row key={id} className="whitespace-nowrap">
              <Cell>
                <Link prefetch={false} href={reportHref({ account: id })} className="link font-medium">
                  {id}
                </Link>
              </Cell>
              <Cell numeric>
                <Sample count={trades} of={{ account: id }} />
              </Cell>
              <Cell>{lastClosedAt ? <Time value={lastClosedAt} /> : <Amount value={null} />}</Cell>
              <Cell>
                <EvidenceBadge level={evidence} />
              </Cell>
            </Row>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}

export function LatestImports({ imports }: { imports: ImportRow[] }): ReactNode {
  if (imports.length === 0) return null;
  return (
    <Section title="Latest imports" aside="An import that adds nothing is not recorded">
      <Table label="Latest imports">
        <thead>
          <Row>
            <HeadCell>When</HeadCell>
            <HeadCell>Account</HeadCell>
            <HeadCell>Source</HeadCell>
            {["Fills", "New fills", "New trades", "Gaps"].map((name) => (
              <HeadCell key={name} numeric>
                {name}
              </HeadCell>
            ))}
            <HeadCell>By</HeadCell>
          </Row>
        </thead>
        <tbody>
          {imports.map(({ seq, at, account, format, origin, fills, newFills, newTrades, gaps, by }) => (
            <Row key={seq} className="whitespace-nowrap">
              <Cell>
                <Time value={at} />
              </Cell>
              <Cell>{account}</Cell>
              <Cell>
                {format} <span className="text-muted">{origin}</span>
              </Cell>
              <Cell numeric>{fills.toLocaleString("en-US")}</Cell>
              <Cell numeric>{newFills.toLocaleString("en-US")}</Cell>
              <Cell numeric>{newTrades.toLocaleString("en-US")}</Cell>
              <Cell numeric title={gaps.join("\n") || undefined}>
                {gaps.length}
              </Cell>
              <Cell>{by}</Cell>
            </Row>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
