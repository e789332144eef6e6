import Link from "next/link";
import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { Badge } from "@/components/ui/badge";
import { formatDuration, wordsOf } from "@/components/ui/format";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { dec, rounded } from "@/lib/core/decimal";
import type { Trade } from "@/lib/core/trade";
import type { Habit } from "@/lib/features/memory/layers/procedural";
import type { Belief } from "@/lib/features/memory/layers/semantic";

const NONE = <span className="text-muted">–</span>;
export const wholePercent = (share: number | null): ReactNode => (share === null ? NONE : `${(share * 100).toFixed(1)}%`);
const figure = (value: number | null): ReactNode => (value === null ? NONE : value.toFixed(2));
const hold = (seconds: number | null): ReactNode => (seconds === null ? NONE : formatDuration(seconds * 1000));

interface Column<Item> {
  title: string;
  numeric?: boolean;
  cell(item: Item): ReactNode;
}

interface GridProps<Item> {
  label: string;
  items: Item[];
  keyOf(item: Item): string;
  columns: Column<Item>[];
}

function Grid<Item>({ label, items, keyOf, columns }: GridProps<Item>): ReactNode {
  return (
    <Table label={label} className="whitespace-nowrap">
      <thead>
        <Row>
          {columns.map(({ title, numeric }) => (
            <HeadCell key={title} numeric={numeric}>
              {title}
            </HeadCell>
          ))}
        </Row>
      </thead>
      <tbody>
        {items.map((item) => (
          <Row key={keyOf(item)}>
            {columns.map(({ title, numeric, cell }) => (
              <Cell key={title} numeric={numeric}>
                {cell(item)}
              </Cell>
            ))}
          </Row>
        ))}
      </tbody>
    </Table>
  );
}

const pairingKey = ({ symbol, strategy }: Belief | Habit): string => JSON.stringify([symbol, strategy]);
const PAIRING: Column<Belief | Habit>[] = [
  { title: "Symbol", cell: ({ symbol }) => symbol },
  { title: "Strategy", cell: ({ strategy }) => strategy ?? NONE },
  { title: "Trades", numeric: true, cell: ({ sampleSize }) => sampleSize.toLocaleString("en-US") },
];

const BELIEFS: Column<Belief>[] = [
  ...PAIRING,
  { title: "For, from 1", numeric: true, cell: ({ alpha }) => figure(alpha) },
  { title: "Against, from 1", numeric: true, cell: ({ beta }) => figure(beta) },
  { title: "Belief", numeric: true, cell: ({ confidence }) => wholePercent(confidence) },
  {
    title: "Won, last 20",
    numeric: true,
    cell: ({ recentWinRate }) => (recentWinRate === null ? "Imported" : wholePercent(recentWinRate)),
  },
  { title: "Drift", cell: ({ drifting }) => (drifting ? <Badge tone="warn">Drifting</Badge> : NONE) },
];

const HABITS: Column<Habit>[] = [
  ...PAIRING,
  { title: "Won", numeric: true, cell: ({ winRate }) => wholePercent(winRate) },
  { title: "Winners held", numeric: true, cell: ({ winnerHoldSeconds }) => hold(winnerHoldSeconds) },
  { title: "Losers held", numeric: true, cell: ({ loserHoldSeconds }) => hold(loserHoldSeconds) },
  { title: "Ratio", numeric: true, cell: ({ dispositionRatio }) => figure(dispositionRatio) },
  { title: "Quarter Kelly", numeric: true, cell: ({ kellyFraction }) => wholePercent(kellyFraction) },
];

const EPISODES: Column<Trade>[] = [
  { title: "Closed", cell: ({ closedAt }) => <Time value={closedAt} /> },
  { title: "Symbol", cell: ({ symbol }) => symbol },
  { title: "Direction", cell: ({ direction }) => wordsOf(direction) },
  { title: "Strategy", cell: ({ strategy }) => strategy ?? NONE },
  { title: "Regime", cell: ({ context }) => context?.regime ?? NONE },
  { title: "Net", numeric: true, cell: ({ net, currency }) => <Net value={net} currency={currency} /> },
  { title: "R", numeric: true, cell: ({ r }) => figure(r) },
  {
    title: "Source",
    cell: ({ decisionId, origin }) =>
      decisionId === null ? (
        wordsOf(origin)
      ) : (
        <Link className="underline" href={`/decisions/${decisionId}`} prefetch={false}>
          Trace
        </Link>
      ),
  },
];

/** Two places, or eight for an amount below one, such as a result in BTC. */
export function Net({ value, currency }: { value: string; currency: string | null }): ReactNode {
  const exact = dec(value);
  return <Amount value={rounded(exact, exact.abs().lt(1) ? 8 : 2)} unit="money" currency={currency ?? undefined} />;
}

export const Beliefs = ({ items }: { items: Belief[] }): ReactNode => (
  <Grid label="Beliefs" items={items} keyOf={pairingKey} columns={BELIEFS} />
);
export const Habits = ({ items }: { items: Habit[] }): ReactNode => (
  <Grid label="Habits" items={items} keyOf={pairingKey} columns={HABITS} />
);
export const EpisodicTable = ({ items }: { items: Trade[] }): ReactNode => (
  <Grid label="Latest trades" items={items} keyOf={({ id }) => id} columns={EPISODES} />
);
