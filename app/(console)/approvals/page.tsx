import type { Metadata } from "next";
import type { ReactNode } from "react";
import { loadQueueParams } from "@/components/approvals/params";
import { Queue } from "@/components/approvals/queue";
import { ServerClock } from "@/components/approvals/server-clock";
import { requireViewer } from "@/components/data/viewer";
import { addressProblem, BadAddress } from "@/components/ui/bad-address";
import { Page, type RouteProps } from "@/components/ui/page";
import { parseInput } from "@/lib/core/errors";
import { holdQueueSchema } from "@/lib/features/decisions/holds";

export const metadata: Metadata = { title: "Approvals" };

export default async function ApprovalsPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const { query, desk, workspace } = await requireViewer();
  const given = loadQueueParams(await searchParams);
  try {
    const { account, page } = parseInput(holdQueueSchema, { ...given, account: given.account || undefined });
    const queue = await query("listHolds", { account, page });
    return (
      <Page title="Approvals">
        <ServerClock now={desk.gate.now()}>
          <Queue key={`${workspace.id} ${account} ${page}`} initial={queue} account={account} page={page} />
        </ServerClock>
      </Page>
    );
  } catch (error) {
    return (
      <Page title="Approvals">
        <BadAddress problem={addressProblem(error)} restart="/approvals" />
      </Page>
    );
  }
}
