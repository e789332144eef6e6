import type { ReactNode } from "react";
import { PaddedSection } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Time } from "@/components/ui/time";
import type { ItemDetail } from "@/lib/features/memory/browse/read-item";

export function Provenance({ detail: { seq, hash, recorded } }: { detail: ItemDetail }): ReactNode {
  const { item, by, time, receiver } = recorded;
  return (
    <PaddedSection title="Provenance">
      <Facts>
        <Fact label="Source">{item.source}</Fact>
        <Fact label="Recorded by">{by}</Fact>
        <Fact label="Observed">
          <Time value={item.observedAt} />
        </Fact>
        <Fact label="Recorded">
          <Time value={time} />
        </Fact>
        {receiver && (
          <Fact label="Handed to">
            {receiver.account}, for request {receiver.parentRequest}
          </Fact>
        )}
        <Fact label={`Log event ${seq}`}>
          <code className="text-xs">{hash}</code>
        </Fact>
      </Facts>
    </PaddedSection>
  );
}

export function Dependencies({ detail }: { detail: ItemDetail }): ReactNode {
  const { item } = detail.recorded;
  const present = Object.entries({
    Account: item.account,
    Venue: item.venue,
    Symbol: item.symbol,
    "Mandate version": item.mandateVersion,
    "Parent request": item.parentRequest,
    "Effective from": item.effectiveFrom && <Time value={item.effectiveFrom} />,
    "Effective until": item.effectiveUntil && <Time value={item.effectiveUntil} />,
    "Cash and positions of snapshot": item.snapshotId && <code className="text-xs">{item.snapshotId}</code>,
  }).filter(([, value]) => value);
  return (
    <PaddedSection title="Depends on">
      {present.length > 0 ? (
        <Facts>
          {present.map(([label, value]) => (
            <Fact key={label} label={label}>
              {value}
            </Fact>
          ))}
        </Facts>
      ) : (
        <p>It is bound to nothing.</p>
      )}
      <p className="text-muted text-xs">
        {item.basis === "market"
          ? "For a market claim, only symbol, venue and time are checked."
          : "A current item is eligible for a decision only if its dependencies hold in that decision's snapshot."}
      </p>
    </PaddedSection>
  );
}
