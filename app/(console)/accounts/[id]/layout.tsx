import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { EvidenceBadge } from "@/components/ui/badge";
import { LinkTabs } from "@/components/ui/link-tabs";
import { type LayoutRouteProps, PageHeader } from "@/components/ui/page";

export default async function AccountLayout({ params, children }: LayoutRouteProps<"id">): Promise<ReactNode> {
  const config = await (await requireViewer()).query("readAccountConfig", { account: (await params).id });
  if (!config) notFound();
  const tabs = [
    { label: "Summary", href: `/accounts/${config.id}` },
    { label: "Mandate", href: `/accounts/${config.id}/mandate` },
    { label: "Activity", href: `/activity?account=${config.id}` },
    { label: "Report", href: `/reports?account=${config.id}` },
  ];
  return (
    <>
      <PageHeader title={config.id} parent={{ label: "Accounts", href: "/accounts" }}>
        <span className="text-muted">Venue: {config.venue}</span>
        <EvidenceBadge level={config.evidence} />
      </PageHeader>
      <LinkTabs label="Account" tabs={tabs} />
      {children}
    </>
  );
}
