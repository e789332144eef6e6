import type { Metadata } from "next";
import type { SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { DecisionResults, UnusableFilter } from "@/components/decisions/decision-results";
import { DecisionFilterBar } from "@/components/decisions/filter-bar";
import { loadFilterParams, selectionOf } from "@/components/decisions/filter-params";
import { ColumnMenu, ExportMenu, FlagRatesLink, LiveToggle, SavedViews } from "@/components/decisions/list-tools";
import { FirstRun } from "@/components/shell/first-run";
import { addressProblem } from "@/components/ui/bad-address";
import { PageHeader, type RouteProps } from "@/components/ui/page";
import { parseInput } from "@/lib/core/errors";
import { decisionFilterSchema } from "@/lib/features/decisions/list/list-decisions";

export const metadata: Metadata = { title: "Decisions" };

async function resultsFor(searchParams: SearchParams): Promise<ReactNode> {
  const viewer = await requireViewer();
  const params = loadFilterParams(searchParams);
  try {
    const filter = parseInput(decisionFilterSchema, { ...selectionOf(params), cursor: params.cursor || undefined });
    return <DecisionResults page={await viewer.query("listDecisions", filter)} filter={filter} />;
  } catch (error) {
    return <UnusableFilter problem={addressProblem(error)} />;
  }
}

export default async function DecisionsPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const viewer = await requireViewer();
  if (!(await viewer.query("hasAccounts", undefined))) {
    return (
      <>
        <PageHeader title="Decisions" />
        <FirstRun />
      </>
    );
  }
  const [views, results] = await Promise.all([viewer.query("listSavedViews", undefined), resultsFor(await searchParams)]);
  return (
    <>
      <PageHeader title="Decisions">
        <LiveToggle />
        <FlagRatesLink />
        <SavedViews views={views} />
        <ColumnMenu />
        <ExportMenu />
      </PageHeader>
      <DecisionFilterBar />
      {results}
    </>
  );
}
