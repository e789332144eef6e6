import { History } from "lucide-react";
import type { ReactNode } from "react";
import { LinkButton } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { EmptyState } from "@/components/ui/states";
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

export function NoTrades(): ReactNode {
  return (
    <EmptyState
      icon={History}
      title="No closed trades yet"
      action={<LinkButton href="/history/import">Import a history</LinkButton>}
    >
      A trade closes when its position returns to flat. Import a broker's export to see where it lost money; no agent is needed.
    </EmptyState>
  );
}
