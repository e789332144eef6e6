import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { NoTrades } from "@/components/history/notices";
import { HistoryAccounts, LatestImports } from "@/components/history/overview";
import { LinkButton } from "@/components/ui/button";
import { PageBody, PageHeader, type RouteProps } from "@/components/ui/page";
import { can } from "@/lib/core/actor";

export const metadata: Metadata = { title: "History" };

export default async function HistoryPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const viewer = await requireViewer();
  const given = (await searchParams).after;
  const after = typeof given === "string" ? given : undefined;
  const { accounts, next, imports } = await viewer.query("readHistoryOverview", { after });
  const empty = accounts.length === 0 && !after;
  return (
    <>
      <PageHeader title="History">
        {!empty && can(viewer.actor, "operate") && <LinkButton href="/history/import">Import a history</LinkButton>}
      </PageHeader>
      {empty ? (
        <NoTrades />
      ) : (
        <PageBody>
          <HistoryAccounts accounts={accounts} />
          {(after || next) && (
            <nav aria-label="Pages of accounts" className="flex justify-end gap-2">
              {after && <LinkButton href="/history">First</LinkButton>}
              {next && <LinkButton href={`/history?after=${next}`}>Next</LinkButton>}
            </nav>
          )}
          <LatestImports imports={imports} />
        </PageBody>
      )}
    </>
  );
}
