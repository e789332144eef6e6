import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EquityCharts } from "@/components/activity/equity-charts";
import { ActivityFilterBar } from "@/components/activity/filter-bar";
import { type ActivityParams, loadActivityParams, selectionOf } from "@/components/activity/params";
import { Timeline } from "@/components/activity/timeline";
import { requireViewer, type Viewer } from "@/components/data/viewer";
import { FormatMenu } from "@/components/decisions/format-menu";
import { FirstRun } from "@/components/shell/first-run";
import { addressProblem, BadAddress } from "@/components/ui/bad-address";
import { PageBody, PageHeader, type RouteProps } from "@/components/ui/page";
import { isRefusal, parseInput } from "@/lib/core/errors";
import { activityFilterSchema } from "@/lib/features/activity/filter";

export const metadata: Metadata = { title: "Activity" };

async function resultsFor({ query, desk }: Viewer, params: ActivityParams): Promise<ReactNode> {
  try {
    const filter = parseInput(activityFilterSchema, { ...selectionOf(params), cursor: params.cursor || undefined });
    const page = await query("listActivity", filter);
    const curves = await query("readActivityCurves", filter);
    const now = desk.gate.now();
    return (
      <PageBody>
        <EquityCharts {...curves} end={filter.to && filter.to < now ? filter.to : now} />
        <Timeline page={page} params={params} />
      </PageBody>
    );
  } catch (error) {
    const problem = isRefusal(error, "not_found") ? error.message : addressProblem(error);
    return <BadAddress problem={problem} restart="/activity" label="Show all activity" />;
  }
}

export default async function ActivityPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const viewer = await requireViewer();
  const params = loadActivityParams(await searchParams);
  const [accounts, groups] = await Promise.all([
    viewer.query("listAccounts", undefined),
    viewer.query("listGroupNames", undefined),
  ]);
  if (accounts.length === 0) {
    return (
      <>
        <PageHeader title="Activity" />
        <FirstRun />
      </>
    );
  }
  return (
    <>
      <PageHeader title="Activity">
        <FormatMenu path="/activity/export" selection={selectionOf(params)}>
          Everything that meets the filter, with its author and note.
        </FormatMenu>
      </PageHeader>
      <ActivityFilterBar accounts={accounts} groups={groups} />
      {await resultsFor(viewer, params)}
    </>
  );
}
