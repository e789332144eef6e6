import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Queue } from "@/components/approvals/queue";
import { ServerClock } from "@/components/approvals/server-clock";
import { requireViewer } from "@/components/data/viewer";
import { PageBody, PageHeader } from "@/components/ui/page-header";

export const metadata: Metadata = { title: "Approvals" };

export default async function ApprovalsPage(): Promise<ReactNode> {
  const { query, desk, workspace } = await requireViewer();
  const holds = await query("listHolds", { keep: [] });
  return (
    <>
      <PageHeader title="Approvals" />
      <PageBody>
        <ServerClock now={desk.gate.now()}>
          <Queue key={workspace.id} initial={holds} />
        </ServerClock>
      </PageBody>
    </>
  );
}
