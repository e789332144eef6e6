import type { ReactNode } from "react";
import { formatCount } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tone";
import { describeStop } from "@/lib/core/closing/wording";
import type { Stop } from "@/lib/core/state/stops";

const MOST_LISTED = 20;

/** Shows nothing for no stops. */
export function StopList({ lead, stops, tone }: { lead: string; stops: Stop[]; tone?: Tone }): ReactNode {
  if (stops.length === 0) return null;
  return (
    <Notice tone={tone}>
      <p className="font-medium">{lead}</p>
      <ul className="mt-1 flex list-disc flex-col gap-0.5 pl-4">
        {stops.slice(0, MOST_LISTED).map((stop) => {
          const time = stop.until ?? stop.at;
          return (
            <li key={`${stop.kind} ${stop.account} ${stop.group}`}>
              {describeStop(stop)}
              {time && (
                <>
                  , {stop.until ? "until" : "since"} <Time value={time} />
                </>
              )}
              .{stop.note && ` “${stop.note}”`}
            </li>
          );
        })}
        {stops.length > MOST_LISTED && <li>And {formatCount(stops.length - MOST_LISTED)} more.</li>}
      </ul>
    </Notice>
  );
}
