import type { ReactNode } from "react";
import { toneOfStop } from "@/components/halts/wording";
import { Badge } from "@/components/ui/badge";
import { describeStop } from "@/lib/core/closing/wording";
import type { Stop, StopKind } from "@/lib/core/state/stops";
import type { AccountStatus } from "@/lib/features/accounts/account-status";

/** A failure shows on any account. Only a live one says that it was never checked, or that it passed. */
export function VenueCheckBadge({ evidence, venueCheck }: Pick<AccountStatus, "evidence" | "venueCheck">): ReactNode {
  if (venueCheck === "failed") return <Badge tone="bad">Venue check failed</Badge>;
  if (evidence !== "live" || venueCheck === null) return null;
  return venueCheck === "never" ? <Badge tone="warn">Venue never checked</Badge> : <Badge>Venue checked</Badge>;
}

const STOP_LABELS: Record<StopKind, string> = {
  pause: "Paused",
  full: "Halted",
  flatten: "Flattening",
  daily_loss: "Daily loss latched",
  drawdown: "Drawdown latched",
  closing_on_loss: "Closing on a loss",
};

function labelOf({ kind, group }: Stop, isFlat: boolean): string {
  const label = kind === "flatten" && isFlat ? "Flattened" : STOP_LABELS[kind];
  return group === null ? label : `${label}: group ${group}`;
}

export function StatusBadges(status: AccountStatus): ReactNode {
  const { evidence, stops, closing, agreement, unknownOrders, isUnsupported, venueCheck } = status;
  if (evidence === "replay") return <Badge>Read-only</Badge>;
  const active = stops.length === 0 && agreement !== "mismatch" && unknownOrders === 0 && !isUnsupported;
  return (
    <span className="inline-flex flex-wrap gap-1">
      {active && <Badge tone="good">Active</Badge>}
      {stops.map((stop) => (
        <Badge key={`${stop.kind} ${stop.group}`} tone={toneOfStop(stop.kind)} title={describeStop(stop)}>
          {labelOf(stop, closing === "flat")}
        </Badge>
      ))}
      {agreement === "mismatch" && <Badge tone="doubt">Mismatch</Badge>}
      {unknownOrders > 0 && <Badge tone="doubt">Unknown order</Badge>}
      {isUnsupported && <Badge tone="warn">Entries withheld</Badge>}
      <VenueCheckBadge evidence={evidence} venueCheck={venueCheck} />
    </span>
  );
}
