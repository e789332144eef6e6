import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { EvidenceBadge } from "@/components/ui/badge";
import { LinkButton } from "@/components/ui/button";
import { LinkTabs } from "@/components/ui/link-tabs";
import { type LayoutRouteProps, PageHeader } from "@/components/ui/page";

export default async function AccountHistoryLayout({ params, children }: LayoutRouteProps<"account">): Promise<ReactNode> {
  const config = await (await requireViewer()).query("readAccountConfig", { account: (await params).account });
  if (!config) notFound();
  const tabs = [
    { label: "Loss report", href: `/history/${config.id}` },
    { label: "Trades", href: `/history/${config.id}/trades` },
    { label: "Reflections", href: `/history/${config.id}/reflections` },
  ];
  return (
    <>
      <PageHeader title={config.id} parent={{ label: "History", href: "/history" }}>
        <EvidenceBadge level={config.evidence} />
        <LinkButton href={`/accounts/${config.id}/mandate`}>Mandate</LinkButton>
      </PageHeader>
      <LinkTabs label="History of the account" tabs={tabs} prefetch={false} />
      {children}
    </>
  );
}
