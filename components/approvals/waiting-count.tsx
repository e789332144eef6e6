"use client";

import type { ReactNode } from "react";
import { useLive } from "@/components/data/use-live";
import { Badge } from "@/components/ui/badge";

export function WaitingCount(): ReactNode {
  const { data: count } = useLive("countHolds", {}, { everyMs: 2000 });
  if (!count) return null;
  return (
    <Badge tone="warn" className="ml-auto tabular-nums">
      {count}
      <span className="sr-only"> waiting</span>
    </Badge>
  );
}
