import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { Section, SectionBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Time } from "@/components/ui/time";
import type { Trade } from "@/lib/core/trade";

/** What a row of the table leaves out or rounds. */
export function TradeDetails({ trade }: { trade: Trade }): ReactNode {
  const texts = Object.entries({
    Strategy: trade.strategy,
    Confidence: trade.confidence?.toString(),
    Regime: trade.context?.regime,
    Tags: trade.tags?.join(", "),
    Market: trade.context?.text,
    Reasoning: trade.reasoning,
    Reflection: trade.reflection,
  }).filter(([, value]) => value);
  return (
    <Section title="Details">
      <SectionBody>
        <Facts>
          <Fact label="Opened">{trade.openedAt ? <Time value={trade.openedAt} /> : "Not stated"}</Fact>
          <Fact label="Closed">
            <Time value={trade.closedAt} />
          </Fact>
          <Fact label="Peak position">
            <Amount value={trade.peakQty} />
          </Fact>
          <Fact label="Exact net">
            <Amount value={trade.net} unit="money" currency={trade.currency} />
          </Fact>
          {Object.entries(trade.otherFees ?? {}).map(([currency, fee]) => (
            <Fact key={currency} label={`Fees in ${currency}, not in the net`}>
              <Amount value={fee} unit="money" currency={currency} />
            </Fact>
          ))}
          {texts.map(([label, value]) => (
            <Fact key={label} label={label}>
              {value}
            </Fact>
          ))}
        </Facts>
      </SectionBody>
    </Section>
  );
}
