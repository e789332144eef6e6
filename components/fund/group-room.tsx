import type { ReactNode } from "react";
import { Fact, Facts } from "@/components/ui/facts";
import type { GroupSummary } from "@/lib/core/messages/groups";
import { Caveat, Room } from "./figures";

/** All that someone who lacks a member may know of a group's figures. */
export function GroupRoom({ group: { room, currency, allRead } }: { group: GroupSummary }): ReactNode {
  const rooms = [
    { label: "Room in gross exposure", value: room.grossExposure },
    { label: "Room in the daily loss", value: room.dailyLoss },
    { label: "Room in the drawdown", value: room.drawdown },
    ...room.assets.flatMap(({ asset, long, short }) => [
      { label: `Room in ${asset}, long`, value: long },
      { label: `Room in ${asset}, short`, value: short },
    ]),
  ].flatMap(({ label, value }) => (value === null ? [] : { label, value }));
  if (rooms.length === 0) return <p className="text-muted">None of its limits applies to your accounts.</p>;
  return (
    <div className="flex flex-col gap-2">
      <Facts>
        {rooms.map(({ label, value }) => (
          <Fact key={label} label={label}>
            <Room value={value} currency={currency} />
          </Fact>
        ))}
      </Facts>
      {!allRead && <Caveat>In doubt: a member has not been read</Caveat>}
    </div>
  );
}
