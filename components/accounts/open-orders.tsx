import type { ReactNode } from "react";
import type { Ask } from "@/components/data/action-dialog";
import { Amount } from "@/components/ui/amount";
import { Badge, OrderBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Nothing, Section } from "@/components/ui/card";
import { wordsOf } from "@/components/ui/format";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import { text } from "@/lib/core/decimal";
import { unfilled } from "@/lib/core/order";
import type { AccountSummary } from "@/lib/features/accounts/account-summary";
import { confirmCancel, termsOf } from "./confirmations";

export function OpenOrdersSection({
  orders,
  outsideOrders,
  accountStatus,
  ask,
}: AccountSummary & { ask: Ask | null }): ReactNode {
  return (
    <Section title="Open orders">
      {accountStatus.openOrders === 0 ? (
        <Nothing>No order is open.</Nothing>
      ) : (
        <Table label="Open orders">
          <thead>
            <Row>
              <HeadCell>Order</HeadCell>
              <HeadCell numeric>Unfilled</HeadCell>
              <HeadCell>Status</HeadCell>
              <HeadCell>
                <span className="sr-only">Action</span>
              </HeadCell>
            </Row>
          </thead>
          <tbody className="whitespace-nowrap">
            {orders.map((order) => (
              <Row key={order.decisionId}>
                <Cell>
                  <TextLink href={`/decisions/${order.decisionId}`}>{wordsOf(termsOf(order))}</TextLink>
                </Cell>
                <Cell numeric>
                  <Amount value={text(unfilled(order))} />
                </Cell>
                <Cell>
                  <OrderBadge status={order.status} /> {order.cancelWanted && <Badge>Cancelling</Badge>}
                </Cell>
                <Cell numeric className="sticky right-0 bg-canvas">
                  {ask && !order.cancelWanted && (
                    <Button
                      size="sm"
                      aria-label={`Cancel ${termsOf(order)}`}
                      onClick={() => ask(confirmCancel(accountStatus.id, order))}
                    >
                      Cancel
                    </Button>
                  )}
                </Cell>
              </Row>
            ))}
            {outsideOrders.map(({ venueOrderId, side, symbol, limitPrice, unfilledQty }) => (
              <Row key={venueOrderId}>
                <Cell>
                  {wordsOf(side)} {symbol} at <Amount value={limitPrice ?? "market"} unit="money" />
                </Cell>
                <Cell numeric>
                  <Amount value={unfilledQty} />
                </Cell>
                <Cell colSpan={2}>
                  <Badge>Placed outside the gate</Badge>
                </Cell>
              </Row>
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}
