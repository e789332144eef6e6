import type { ReactNode } from "react";
import { termsOf } from "@/components/accounts/confirmations";
import type { Ask } from "@/components/data/action-dialog";
import { Badge, OrderBadge } from "@/components/ui/badge";
import { Button, LinkButton } from "@/components/ui/button";
import { Nothing, Section } from "@/components/ui/card";
import { wordsOf } from "@/components/ui/format";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import { BREAK_KIND_NAMES, explainBreak } from "@/lib/core/state/break-wording";
import type { BreakRow, Reconciliation, UnknownOrder } from "@/lib/features/accounts/reconciliation";
import { confirmAcknowledge, confirmResolve } from "./confirmations";

const LOOKUP_WORDS = { not_found: "the venue did not find it", failed: "the lookup failed" } as const;

interface ItemProps {
  heading: ReactNode;
  account: string;
  at: string | null;
  action: ReactNode;
  children: ReactNode;
}

function Item({ heading, account, at, action, children }: ItemProps): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 border-b px-3 py-2.5 last:border-b-0">
      <div className="wrap-anywhere flex min-w-0 flex-1 basis-72 flex-col gap-1">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          {heading}
          <TextLink href={`/accounts/${account}`}>{account}</TextLink>
          {at && <Time value={at} className="text-muted text-xs" />}
        </div>
        <div className="text-muted">{children}</div>
      </div>
      {action}
    </li>
  );
}

export function Mismatches({ mismatches }: Pick<Reconciliation, "mismatches">): ReactNode {
  return (
    <Section title="Differences from the venue">
      {mismatches.length === 0 && (
        <Nothing>No account differed from its venue when last read. Choose one to see both views side by side.</Nothing>
      )}
      <ul>
        {mismatches.map(({ account, since, symbols }) => (
          <Item
            key={account}
            account={account}
            at={since}
            heading={<Badge tone="warn">Mismatch</Badge>}
            action={
              <LinkButton size="sm" href={`/reconciliation?account=${account}`}>
                Compare
              </LinkButton>
            }
          >
            No fill explains the venue's quantity of {symbols.join(", ")}.
          </Item>
        ))}
      </ul>
    </Section>
  );
}

export function UnknownOrders({ orders, ask }: { orders: UnknownOrder[]; ask: Ask | null }): ReactNode {
  return (
    <Section title="Unknown orders">
      {orders.length === 0 && <Nothing>No order is in doubt.</Nothing>}
      <ul>
        {orders.map(({ account, order, lookups }) => (
          <Item
            key={order.decisionId}
            account={account}
            at={order.doubtAt}
            heading={
              <>
                <OrderBadge status="unknown" />
                <TextLink href={`/decisions/${order.decisionId}`} className="font-medium">
                  {wordsOf(termsOf(order))}
                </TextLink>
              </>
            }
            action={
              ask && (
                <Button size="sm" onClick={() => ask(confirmResolve(order))}>
                  Resolve
                </Button>
              )
            }
          >
            <p>
              The venue may or may not have <code>{order.payload.clientOrderId}</code>. It is looked up at every read.
            </p>
            {lookups.map(({ seq, at, result }) => (
              <p key={seq}>
                From <Time value={at} />, {LOOKUP_WORDS[result]}.
              </p>
            ))}
          </Item>
        ))}
      </ul>
    </Section>
  );
}

export function BreakList({ breaks, ask }: { breaks: BreakRow[]; ask: Ask | null }): ReactNode {
  return (
    <ul>
      {breaks.map((row) => (
        <Item
          key={row.seq}
          account={row.account}
          at={row.at}
          heading={
            <>
              <Badge tone={row.status === "open" ? "warn" : "neutral"}>{BREAK_KIND_NAMES[row.kind]}</Badge>
              <span className="font-medium">{row.symbol}</span>
            </>
          }
          action={
            ask &&
            row.status === "open" &&
            !row.readOnly && (
              <Button size="sm" onClick={() => ask(confirmAcknowledge(row))}>
                Acknowledge
              </Button>
            )
          }
        >
          <p>
            {explainBreak(row)}{" "}
            {row.decisionId && (
              <TextLink href={`/decisions/${row.decisionId}`} className="underline">
                Open the trace
              </TextLink>
            )}
          </p>
          {row.acknowledgedAt && (
            <p className="text-ink">
              Acknowledged by {row.acknowledgedBy} at <Time value={row.acknowledgedAt} />
              {row.note && `: “${row.note}”`}
            </p>
          )}
        </Item>
      ))}
    </ul>
  );
}
