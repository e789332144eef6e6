import type { Metadata } from "next";
import type { SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { requireViewer } from "@/app/_lib/viewer";
import { enterDemoAction } from "@/app/_lib/workspace-actions";
import { DecisionResults, UnusableFilter } from "@/components/decisions/decision-results";
import { FilterBar } from "@/components/decisions/filter-bar";
import { loadFilterParams } from "@/components/decisions/filter-params";
import { FirstRun } from "@/components/decisions/first-run";
import { PageHeader } from "@/components/ui/page-header";
import { isRefusal, parseInput } from "@/lib/core/errors";
import { decisionFilterSchema } from "@/lib/queries/list-decisions";

export const metadata: Metadata = { title: "Decisions" };

async function resultsFor(searchParams: SearchParams): Promise<ReactNode> {
  const viewer = await requireViewer();
  const params = loadFilterParams(searchParams);
  try {
    const filter = parseInput(decisionFilterSchema, Object.fromEntries(Object.entries(params).filter(([, value]) => value)));
    return <DecisionResults page={await viewer.query("listDecisions", filter)} params={params} />;
  } catch (error) {
    if (isRefusal(error, "invalid_input") || isRefusal(error, "forbidden")) return <UnusableFilter problem={error.message} />;
    throw error;
  }
}

export default async function DecisionsPage({ searchParams }: { searchParams: Promise<SearchParams> }): Promise<ReactNode> {
  const accounts = await (await requireViewer()).query("listAccounts", undefined);
  return (
    <>
      <PageHeader title="Decisions" />
      {accounts.length === 0 ? (
        <FirstRun enterDemo={enterDemoAction} />
      ) : (
        <>
          <FilterBar accounts={accounts.map(({ id }) => id)} />
          {await resultsFor(await searchParams)}
        </>
      )}
    </>
  );
}
