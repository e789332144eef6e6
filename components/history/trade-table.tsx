import Link from "next/link";
import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { Badge } from "@/components/ui/badge";
import { formatDuration, wordsOf } from "@/components/ui/format";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { dec, text } from "@/lib/core/decimal";
import type { TradeOrigin } from "@/lib/core/trade";
import type { TradeRow } from "@/lib/features/history/report/list-trades";
import { holdMsOf } from "@/lib/features/history/report/marked-trades";
import { ReportMoney } from "./figures";
import { tradesHref } from "./links";

/** A mean price can run to thirty places. */
const PRICE_DIGITS = 8;
const shownPrice = (price: string | null): string | null => price && text(dec(price).prec(PRICE_DIGITS, 1));

const ORIGINS: Record<TradeOrigin, string> = { file: "File", sync: "Sync", gate: "Gate", reported: "Reported" };

function TradeLine({ trade }: { trade: TradeRow }): ReactNode {
  const { account, currency, id, decisionId } = trade;
  const heldMs = holdMsOf(trade);
  return (
    <Row className="whitespace-nowrap">
      <Cell>
        <Link prefetch={false} href={tradesHref({ account, currency, trade: id })} className="link">
          <Time value={trade.closedAt} className="max-sm:hidden" />
          <Time value={trade.closedAt} show="date" className="sm:hidden" />
        </Link>
      </Cell>
      <Cell>
        <span className="font-medium">{trade.symbol}</span> <span className="text-muted">{trade.direction}</span>
      </Cell>
      <Cell numeric>
        <ReportMoney value={trade.net} currency={currency} />
        {trade.otherFees && Object.keys(trade.otherFees).length > 0 && <div className="text-muted text-xs">and other fees</div>}
      </Cell>
      <Cell numeric>
        <Amount value={trade.r?.toFixed(2) ?? null} />
      </Cell>
      <Cell numeric>
        <ReportMoney value={trade.size} currency={currency} />
      </Cell>
      <Cell numeric>
        <Amount value={shownPrice(trade.entryPrice)} unit="money" />
      </Cell>
      <Cell numeric>
        <Amount value={shownPrice(trade.exitPrice)} unit="money" />
      </Cell>
      <Cell numeric>{heldMs === null ? <Amount value={null} /> : formatDuration(heldMs)}</Cell>
      <Cell className="space-x-1">
        {trade.afterStreak && <Badge>After losses</Badge>}
        {trade.sizedUp && <Badge tone="warn">Sized up</Badge>}
      </Cell>
      <Cell>
        {decisionId ? (
          <Link prefetch={false} href={`/decisions/${decisionId}`} className="link">
            Trace
          </Link>
        ) : (
          ORIGINS[trade.origin]
        )}
      </Cell>
    </Row>
  );
}

export function TradeTable({ rows }: { rows: TradeRow[] }): ReactNode {
  return (
    <Table label="Trades">
      <thead>
        <Row>
          <HeadCell>Closed</HeadCell>
          <HeadCell>Symbol</HeadCell>
          {["net", "R", "size", "entry", "exit", "held"].map((name) => (
            <HeadCell key={name} numeric>
              {wordsOf(name)}
            </HeadCell>
          ))}
          <HeadCell>Marks</HeadCell>
          <HeadCell>Source</HeadCell>
        </Row>
      </thead>
      <tbody>
        {rows.map((trade) => (
          <TradeLine key={trade.id} trade={trade} />
        ))}
      </tbody>
    </Table>
  );
}
