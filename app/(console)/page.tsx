import type { Metadata } from "next";
import type { SearchParams } from "nuqs/server";
import { type ReactNode, Suspense } from "react";
import { requireViewer } from "@/components/data/viewer";
import { FirstRun } from "@/components/decisions/first-run";
import { DecisionActivity } from "@/components/overview/activity";
import { AttentionList } from "@/components/overview/attention-list";
import { loadOverviewParams } from "@/components/overview/overview-params";
import { UnwatchedNotice } from "@/components/reconciliation/unwatched";
import { enterDemoAction } from "@/components/shell/actions";
import { PageBody, PageHeader } from "@/components/ui/page-header";
import { SkeletonRows } from "@/components/ui/skeleton";

export const metadata: Metadata = { title: "Overview" };

interface Props {
  searchParams: Promise<SearchParams>;
}

async function Content({ searchParams }: Props): Promise<ReactNode> {
  const viewer = await requireViewer();
  const params = await loadOverviewParams(searchParams);
  const [attention, overview] = await Promise.all([viewer.query("readAttention", {}), viewer.query("readOverview", params)]);
  if (!overview) return <FirstRun enterDemo={enterDemoAction} />;
  return (
    <PageBody>
      <UnwatchedNotice initial={await viewer.query("readUnwatched", {})} />
      <AttentionList initial={attention} />
      <DecisionActivity params={params} initial={overview} />
    </PageBody>
  );
}

export default function OverviewPage({ searchParams }: Props): ReactNode {
  const loading = (
    <PageBody>
      <SkeletonRows rows={12} />
    </PageBody>
  );
  return (
    <>
      <PageHeader title="Overview" />
      <Suspense fallback={loading}>
        <Content searchParams={searchParams} />
      </Suspense>
    </>
  );
}
