import type { ReactNode } from "react";
import { LinkTabs } from "@/components/ui/link-tabs";

export function HistoryTabs({ account }: { account: string }): ReactNode {
  const tabs = [
    { label: "Loss report", href: `/history/${account}` },
    { label: "Trades", href: `/history/${account}/trades` },
    { label: "Reflections", href: `/history/${account}/reflections` },
  ];
  return <LinkTabs label="History of the account" tabs={tabs} prefetch={false} />;
}
