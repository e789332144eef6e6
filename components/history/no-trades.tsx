import { History } from "lucide-react";
import type { ReactNode } from "react";
import { LinkButton } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/states";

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
