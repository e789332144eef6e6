import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { counted } from "@/lib/core/wording";

export function Gaps({ gaps }: { gaps: string[] }): ReactNode {
  if (gaps.length === 0) return null;
  return (
    <Notice tone="warn">
      <details open={gaps.length === 1}>
        <summary className="rounded-sm font-medium">This history has {counted(gaps.length, "known gap")}</summary>
        <ul className="mt-1">
          {[...new Set(gaps)].map((gap) => (
            <li key={gap}>{gap}</li>
          ))}
        </ul>
      </details>
    </Notice>
  );
}
