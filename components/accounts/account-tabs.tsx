import type { ReactNode } from "react";
import { LinkTabs } from "@/components/ui/link-tabs";

export function AccountTabs({ account }: { account: string }): ReactNode {
  const tabs = [
    { label: "Summary", href: `/accounts/${account}` },
    { label: "Mandate", href: `/accounts/${account}/mandate` },
  ];
  return <LinkTabs label="Account" tabs={tabs} />;
}
