import clsx from "clsx";
import type { ReactNode } from "react";

function Skeleton({ className }: { className?: string }): ReactNode {
  return <div className={clsx("rounded bg-hover motion-safe:animate-pulse", className)} />;
}

export function SkeletonRows({ rows = 8 }: { rows?: number }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="flex flex-col gap-3">
      {Array.from({ length: rows }, (_, row) => row).map((row) => (
        <Skeleton key={row} className="h-6" />
      ))}
    </div>
  );
}
