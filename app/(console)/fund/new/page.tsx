import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { GroupWorkbench } from "@/components/fund/group-workbench";
import { Page } from "@/components/ui/page";

export const metadata: Metadata = { title: "New group" };

export default async function NewGroupPage(): Promise<ReactNode> {
  const viewer = await requireViewer();
  return (
    <Page title="New group" parent={{ label: "Fund", href: "/fund" }}>
      <GroupWorkbench key={viewer.workspace.id} candidates={await viewer.query("listTradingAccounts", undefined)} />
    </Page>
  );
}
