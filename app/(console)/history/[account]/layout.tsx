import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { HistoryTabs } from "@/components/history/history-tabs";
import { LinkButton } from "@/components/memory/pager";
import { EvidenceBadge } from "@/components/ui/badge";
import { PageHeader } from "@/components/ui/page-header";

export default async function AccountHistoryLayout({
  params,
  children,
}: {
  params: Promise<{ account: string }>;
  children: ReactNode;
}): Promise<ReactNode> {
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
