import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Queue } from "@/components/approvals/queue";
import { ServerClock } from "@/components/approvals/server-clock";
import { requireViewer } from "@/components/data/viewer";
import { Page } from "@/components/ui/page";

export const metadata: Metadata = { title: "Approvals" };

export default async function ApprovalsPage(): Promise<ReactNode> {
  const { query, desk, workspace } = await requireViewer();
  const holds = await query("listHolds", { keep: [] });
  return (
    <Page title="Approvals">
      <ServerClock now={desk.gate.now()}>
        <Queue key={workspace.id} initial={holds} />
      </ServerClock>
    </Page>
  );
}
