import Link from "next/link";
import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { Badge } from "@/components/ui/badge";
import { PaddedSection, Section } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { formatCount, formatDuration, wordsOf } from "@/components/ui/format";
import { type Column, DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { dec, rounded } from "@/lib/core/decimal";
import type { Trade, TradeOrigin } from "@/lib/core/trade";
import type { Affect } from "@/lib/features/memory/layers/affective";
import type { Habit } from "@/lib/features/memory/layers/procedural";
import type { AccountLayers } from "@/lib/features/memory/layers/read-layers";
import type { Belief } from "@/lib/features/memory/layers/semantic";

const NONE = <span className="text-muted">–</span>;
const wholePercent = (share: number | null): ReactNode => (share === null ? NONE : `${(share * 100).toFixed(1)}%`);
const figure = (value: number | null): ReactNode => (value === null ? NONE : value.toFixed(2));
const hold = (seconds: number | null): ReactNode => (seconds === null ? NONE : formatDuration(seconds * 1000));

const PAIRING: Column<Belief | Habit>[] = [
  { head: "Symbol", cell: ({ symbol }) => symbol },
  { head: "Strategy", cell: ({ strategy }) => strategy ?? NONE },
  { head: "Trades", numeric: true, cell: ({ sampleSize }) => formatCount(sampleSize) },
];

const BELIEFS: Column<Belief>[] = [
  ...PAIRING,
  { head: "For, from 1", numeric: true, cell: ({ alpha }) => figure(alpha) },
  { head: "Against, from 1", numeric: true, cell: ({ beta }) => figure(beta) },
  { head: "Belief", numeric: true, cell: ({ confidence }) => wholePercent(confidence) },
  {
    head: "Won, last 20",
    numeric: true,
    cell: ({ recentWinRate }) => (recentWinRate === null ? "Imported" : wholePercent(recentWinRate)),
  },
  { head: "Drift", cell: ({ drifting }) => (drifting ? <Badge tone="warn">Drifting</Badge> : NONE) },
];

const HABITS: Column<Habit>[] = [
  ...PAIRING,
  { head: "Won", numeric: true, cell: ({ winRate }) => wholePercent(winRate) },
  { head: "Winners held", numeric: true, cell: ({ winnerHoldSeconds }) => hold(winnerHoldSeconds) },
  { head: "Losers held", numeric: true, cell: ({ loserHoldSeconds }) => hold(loserHoldSeconds) },
  { head: "Ratio", numeric: true, cell: ({ dispositionRatio }) => figure(dispositionRatio) },
  { head: "Quarter Kelly", numeric: true, cell: ({ kellyFraction }) => wholePercent(kellyFraction) },
];

const EPISODES: Column<Trade>[] = [
  { head: "Closed", cell: ({ closedAt }) => <Time value={closedAt} /> },
  { head: "Symbol", cell: ({ symbol }) => symbol },
  { head: "Direction", cell: ({ direction }) => wordsOf(direction) },
  { head: "Strategy", cell: ({ strategy }) => strategy ?? NONE },
  { head: "Regime", cell: ({ context }) => context?.regime ?? NONE },
  { head: "Net", numeric: true, cell: ({ net, currency }) => <Net value={net} currency={currency} /> },
  { head: "R", numeric: true, cell: ({ r }) => figure(r) },
  {
    head: "Source",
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
function Net({ value, currency }: { value: string; currency: string | null }): ReactNode {
  const exact = dec(value);
  return <Amount value={rounded(exact, exact.abs().lt(1) ? 8 : 2)} unit="money" currency={currency ?? undefined} />;
}

const ORIGINS: [TradeOrigin, string][] = [
  ["gate", "Through the gate"],
  ["file", "From files"],
  ["sync", "Synced"],
  ["reported", "Reported, unverified"],
];

function Affective({ affect }: { affect: Affect }): ReactNode {
  return (
    <PaddedSection title="Affective" aside="Confidence, streaks and drawdown after recent results">
      <Facts className="tabular-nums">
        <Fact label="Wins in a row">{affect.consecutiveWins}</Fact>
        <Fact label="Losses in a row">{affect.consecutiveLosses}</Fact>
        <Fact label="Confidence">{wholePercent(affect.confidence)}</Fact>
        <Fact label="Risk appetite">{wholePercent(affect.riskAppetite)}</Fact>
        <Fact label="Nominal equity">
          <Net value={affect.equity} currency={affect.currency} />
        </Fact>
        <Fact label="Below its peak">{wholePercent(affect.drawdown)}</Fact>
      </Facts>
      <p className="text-muted text-xs">
        Nominal equity is 10,000 plus net results in {affect.currency}. It is not the account's balance, and no limit reads it.
      </p>
    </PaddedSection>
  );
}

export function LayerSections({ account, layers }: { account: string; layers: AccountLayers }): ReactNode {
  const { episodic, semantic, procedural, affective, records, pairings } = layers;
  const cut = pairings > semantic.length ? ` (the ${semantic.length} most traded of ${formatCount(pairings)})` : "";
  const allTrades = (
    <Link className="underline" href={`/history/${account}/trades`} prefetch={false}>
      All trades
    </Link>
  );
  return (
    <>
      <Section title="Episodic" aside={`Newest first, ${episodic.latest.length} of ${formatCount(episodic.count)}`}>
        <DataTable label="Latest trades" className="whitespace-nowrap" items={episodic.latest} columns={EPISODES} />
      </Section>
      <Section title="Semantic" aside={`How far the record supports each strategy${cut}`}>
        <DataTable label="Beliefs" className="whitespace-nowrap" items={semantic} columns={BELIEFS} />
      </Section>
      <Section title="Procedural" aside={`How each strategy is traded, with mean hold times${cut}`}>
        <DataTable label="Habits" className="whitespace-nowrap" items={procedural} columns={HABITS} />
      </Section>
      <Affective affect={affective} />
      <PaddedSection title="Trade record" aside={allTrades}>
        <Facts className="tabular-nums">
          {ORIGINS.map(([origin, label]) => (
            <Fact key={origin} label={label}>
              {formatCount(records.byOrigin[origin])}
            </Fact>
          ))}
          {Object.entries(records.net).map(([currency, net]) => (
            <Fact key={currency} label={`Net in ${currency}`}>
              <Net value={net} currency={currency} />
            </Fact>
          ))}
        </Facts>
      </PaddedSection>
    </>
  );
}
