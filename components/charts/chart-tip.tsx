import type { ReactNode } from "react";
import { Time } from "@/components/ui/time";

export function ChartTip({ at, children }: { at: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-1 rounded-md border border-line-strong bg-raised px-2.5 py-2 text-xs shadow-md">
      <Time value={at} className="text-muted" />
      {children}
    </div>
  );
}

export function Swatch({ colour }: { colour: string }): ReactNode {
  return <span aria-hidden="true" className="inline-block size-2 shrink-0 rounded-xs" style={{ background: colour }} />;
}
