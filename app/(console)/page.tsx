import type { Metadata } from "next";
import { type ReactNode, Suspense } from "react";
import { requireViewer } from "@/components/data/viewer";
import { FundSummary } from "@/components/fund/fund-summary";
import { DecisionActivity } from "@/components/overview/activity";
import { AttentionList } from "@/components/overview/attention-list";
import { loadOverviewParams } from "@/components/overview/overview-params";
import { UnwatchedNotice } from "@/components/reconciliation/unwatched";
import { FirstRun } from "@/components/shell/first-run";
import { BodyLoading, PageBody, PageHeader, type RouteProps } from "@/components/ui/page";

export const metadata: Metadata = { title: "Overview" };

async function Content({ searchParams }: Pick<RouteProps, "searchParams">): Promise<ReactNode> {
  const viewer = await requireViewer();
  const params = await loadOverviewParams(searchParams);
  const [attention, overview] = await Promise.all([viewer.query("readAttention", {}), viewer.query("readOverview", params)]);
  if (!overview) return <FirstRun />;
  return (
    <PageBody>
      <UnwatchedNotice initial={await viewer.query("readUnwatched", {})} />
      <FundSummary initial={await viewer.query("readFund", { groupPage: 1 })} />
      <AttentionList initial={attention} />
      <DecisionActivity params={params} initial={overview} />
    </PageBody>
  );
}

export default function OverviewPage({ searchParams }: RouteProps): ReactNode {
  return (
    <>
      <PageHeader title="Overview" />
      <Suspense fallback={<BodyLoading />}>
        <Content searchParams={searchParams} />
      </Suspense>
    </>
  );
}
