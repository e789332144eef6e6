"use client";

import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { formatDuration } from "@/components/ui/format";
import { type IsoTime, msOf } from "@/lib/core/time";

const NowContext = createContext(0);

/** Ticks on from the server's time, so that a device whose clock is wrong still shows the right time left. */
export function ServerClock({ now, children }: { now: IsoTime; children: ReactNode }): ReactNode {
  const [nowMs, setNowMs] = useState(msOf(now));
  useEffect(() => {
    const offset = msOf(now) - Date.now();
    const timer = setInterval(() => setNowMs(Date.now() + offset), 1000);
    return () => clearInterval(timer);
  }, [now]);
  return <NowContext value={nowMs}>{children}</NowContext>;
}

export function TimeLeft({ until }: { until: IsoTime }): ReactNode {
  const seconds = Math.floor((msOf(until) - use(NowContext)) / 1000);
  return (
    <span role="timer" className={`whitespace-nowrap font-medium tabular-nums ${seconds < 60 ? "text-bad" : "text-warn"}`}>
      {seconds > 0 ? `${formatDuration(seconds * 1000)} left` : "Out of time"}
    </span>
  );
}
