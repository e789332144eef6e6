import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { HistoryTabs } from "@/components/history/history-tabs";
import { EvidenceBadge } from "@/components/ui/badge";
import { LinkButton } from "@/components/ui/button";
import { type LayoutRouteProps, PageHeader } from "@/components/ui/page";

export default async function AccountHistoryLayout({ params, children }: LayoutRouteProps<"account">): Promise<ReactNode> {
  const config = await (await requireViewer()).query("readAccountConfig", { account: (await params).account });
  if (!config) notFound();
  return (
    <>
      <PageHeader title={config.id} parent={{ label: "History", href: "/history" }}>
        <EvidenceBadge level={config.evidence} />
        <LinkButton href={`/accounts/${config.id}/mandate`}>Mandate</LinkButton>
      </PageHeader>
      <HistoryTabs account={config.id} />
      {children}
    </>
  );
}
