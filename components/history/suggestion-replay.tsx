"use client";

import { Play } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useAction } from "@/components/data/use-action";
import { Amount } from "@/components/ui/amount";
import { Button } from "@/components/ui/button";
import { SectionBody } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Fact, Facts } from "@/components/ui/facts";
import { wordsOf } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { dec, rounded } from "@/lib/core/decimal";
import type { SizeAfterLossesLimit } from "@/lib/features/history/replay/adopt-limit";
import type { LimitReplay, StoppedOrder } from "@/lib/features/history/replay/replay-limit";
import { tradesHref } from "./links";

function stoppedColumns(account: string, currency: string): Column<StoppedOrder>[] {
  const money = (value: string | null, { trade }: StoppedOrder): ReactNode => (
    <Amount value={value && rounded(dec(value), 2)} unit="money" currency={trade?.currency ?? currency} />
  );
  return [
    { head: "Time", cell: ({ at }) => <Time value={at} /> },
    {
      head: "Order",
      className: "whitespace-nowrap",
      cell: ({ side, qty, symbol }) => (
        <>
          {wordsOf(side)} <Amount value={qty} /> {symbol}
        </>
      ),
    },
    { head: "Position", numeric: true, cell: (order) => money(order.actual, order) },
    { head: "Limit", numeric: true, cell: (order) => money(order.limit, order) },
    {
      head: "Net of its trade",
      numeric: true,
      cell: ({ trade }) =>
        trade ? (
          <Link
            className="underline decoration-line-strong underline-offset-2 hover:decoration-ink"
            href={tradesHref({ account, currency: trade.currency, trade: trade.id })}
          >
            <Amount value={trade.net} unit="money" currency={trade.currency} />
          </Link>
        ) : (
          <span className="text-muted">Not closed</span>
        ),
    },
  ];
}

function ReplayResult({ account, replay }: { account: string; replay: LimitReplay }): ReactNode {
  const { orders, stopped, trades, shown, currency, notes } = replay;
  return (
    <>
      <SectionBody role="status" className="flex flex-col gap-2 border-t">
        <Facts>
          <Fact label="Orders stopped">
            {stopped} of {orders}
          </Fact>
          <Fact label="Closed trades they belong to">{trades.count}</Fact>
          {Object.entries(trades.net).map(([unit, net]) => (
            <Fact key={unit} label="Net of those trades">
              <Amount value={net} unit="money" currency={unit} />
            </Fact>
          ))}
        </Facts>
        <p className="text-muted text-xs">
          Each order was judged on what was known at its time, and then filled as it really was. The limit was chosen on this same
          history and smaller orders would have passed, so the net is not a saving.
          {shown.length < stopped && ` The newest ${shown.length} are listed.`}
        </p>
        {notes.length > 0 && <Notice>{notes.join(" ")}</Notice>}
      </SectionBody>
      {shown.length > 0 && (
        <DataTable label="Stopped orders" className="border-t" items={shown} columns={stoppedColumns(account, currency)} />
      )}
    </>
  );
}

interface SuggestionReplayProps {
  account: string;
  currency: string;
  limit: SizeAfterLossesLimit;
}

export function SuggestionReplay({ account, currency, limit }: SuggestionReplayProps): ReactNode {
  const { mutate, isPending, data, error } = useAction("replayLimit", { refresh: false });
  if (data) return <ReplayResult account={account} replay={data} />;
  return (
    <SectionBody className="flex flex-col gap-2 pt-0">
      <Button
        className="self-start"
        disabled={isPending}
        aria-busy={isPending}
        onClick={() => mutate({ account, currency, limit })}
      >
        <Play />
        {isPending ? "Replaying…" : "Replay over this history"}
      </Button>
      {error && <Notice tone="bad">{error.message}</Notice>}
    </SectionBody>
  );
}
