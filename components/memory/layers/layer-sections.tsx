import Link from "next/link";
import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import type { TradeOrigin } from "@/lib/core/trade";
import type { Affect } from "@/lib/features/memory/layers/affective";
import type { AccountLayers } from "@/lib/features/memory/layers/read-layers";
import { Beliefs, EpisodicTable, Habits, Net, wholePercent } from "./tables";

const ORIGINS: [TradeOrigin, string][] = [
  ["gate", "Through the gate"],
  ["file", "From files"],
  ["sync", "Synced"],
  ["reported", "Reported, unverified"],
];
const count = (value: number): string => value.toLocaleString("en-US");

function Affective({ affect }: { affect: Affect }): ReactNode {
  return (
    <Section title="Affective" aside="Confidence, streaks and drawdown after recent results">
      <SectionBody className="flex flex-col gap-3">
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
      </SectionBody>
    </Section>
  );
}

export function LayerSections({ account, layers }: { account: string; layers: AccountLayers }): ReactNode {
  const { episodic, semantic, procedural, affective, records, pairings } = layers;
  const cut = pairings > semantic.length ? ` (the ${semantic.length} most traded of ${count(pairings)})` : "";
  const allTrades = (
    <Link className="underline" href={`/history/${account}/trades`} prefetch={false}>
      All trades
    </Link>
  );
  return (
    <>
      <Section title="Episodic" aside={`Newest first, ${episodic.latest.length} of ${count(episodic.count)}`}>
        <EpisodicTable items={episodic.latest} />
      </Section>
      <Section title="Semantic" aside={`How far the record supports each strategy${cut}`}>
        <Beliefs items={semantic} />
      </Section>
      <Section title="Procedural" aside={`How each strategy is traded, with mean hold times${cut}`}>
        <Habits items={procedural} />
      </Section>
      <Affective affect={affective} />
      <Section title="Trade record" aside={allTrades}>
        <SectionBody>
          <Facts className="tabular-nums">
            {ORIGINS.map(([origin, label]) => (
              <Fact key={origin} label={label}>
                {count(records.byOrigin[origin])}
              </Fact>
            ))}
            {Object.entries(records.net).map(([currency, net]) => (
              <Fact key={currency} label={`Net in ${currency}`}>
                <Net value={net} currency={currency} />
              </Fact>
            ))}
          </Facts>
        </SectionBody>
      </Section>
    </>
  );
}
