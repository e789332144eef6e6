import { History } from "lucide-react";
import type { ReactNode } from "react";
import { LinkButton } from "@/components/memory/pager";
import { EmptyState, FailedState } from "@/components/ui/states";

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

export function BadAddress({ problem, restart }: { problem: string; restart: string }): ReactNode {
  return (
    <FailedState title="This address cannot be used" action={<LinkButton href={restart}>Start again</LinkButton>}>
      {problem}
    </FailedState>
  );
}
