"use client";

import { Play } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { Amount } from "@/components/ui/amount";
import { Button } from "@/components/ui/button";
import { SectionBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Field, Select } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { type Column, DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { dec, rounded } from "@/lib/core/decimal";
import type { LimitTarget, SizeAfterLossesLimit } from "@/lib/features/history/replay/adopt-limit";
import type { LimitReplay, StoppedOrder } from "@/lib/features/history/replay/replay-limit";
import { tradesHref } from "./address";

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
      <ErrorNotice error={error} />
    </SectionBody>
  );
}

interface AdoptFormProps {
  from: string;
  limit: SizeAfterLossesLimit;
  targets: LimitTarget[];
}

export function AdoptForm({ from, limit, targets }: AdoptFormProps): ReactNode {
  const [account, setAccount] = useState(from);
  const adopt = useAction("adoptLimit");
  const target = targets.find(({ id }) => id === account);
  if (!target) return null;
  const { limit: current, version } = target;
  const inForce = current?.losses === limit.losses && dec(current.multiple).eq(limit.multiple);
  const loosens = current !== null && (current.losses < limit.losses || dec(current.multiple).lt(limit.multiple));

  function choose(id: string): void {
    setAccount(id);
    adopt.reset();
  }

  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap items-end gap-3">
        <Field label="Adopt in" className="w-64">
          <Select value={account} disabled={adopt.isPending} onChange={(event) => choose(event.target.value)}>
            {targets.map(({ id, evidence }) => (
              <option key={id} value={id}>
                {id} ({evidence})
              </option>
            ))}
          </Select>
        </Field>
        {!inForce && (
          <Button
            variant="primary"
            disabled={adopt.isPending || adopt.isSuccess}
            onClick={() => adopt.mutate({ account, from, limit, expectedVersion: version })}
          >
            Adopt as version {version + 1}
          </Button>
        )}
      </div>
      {inForce && (
        <Notice tone="good" role="status">
          In force in{" "}
          <Link className="underline" href={`/accounts/${account}/mandate`}>
            version {version} of the mandate of {account}
          </Link>
          .
        </Notice>
      )}
      {current && !inForce && (
        <Notice tone="warn">
          This replaces {current.multiple} × after {current.losses} in a row
          {loosens && ", and allows sizes that the current limit stops"}.
        </Notice>
      )}
      {adopt.data?.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <ErrorNotice error={adopt.error} />
      <p className="text-muted text-xs">
        The limit applies only to orders that go through the gate, so choose the account that your agent trades. The streak and
        the median are those of the trades that the gate has seen in that account.
      </p>
    </div>
  );
}
