import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { knownParams, tradesHref } from "@/components/history/address";
import { NoTrades } from "@/components/history/notices";
import { TradeList } from "@/components/history/trade-list";
import { BadAddress } from "@/components/ui/bad-address";
import { PageBody, type RouteProps } from "@/components/ui/page";
import { reaches } from "@/lib/core/actor";
import { describeProblems, problemsOf } from "@/lib/core/errors";
import { tradesParamsSchema } from "@/lib/features/history/report/selection";

export const metadata: Metadata = { title: "Trades" };

export default async function TradesPage({ params, searchParams }: RouteProps<"account">): Promise<ReactNode> {
  const viewer = await requireViewer();
  const { account } = await params;
  if (!reaches(viewer.actor, account)) notFound();
  const parsed = tradesParamsSchema.safeParse({ ...knownParams(tradesParamsSchema, await searchParams), account });
  if (!parsed.success)
    return <BadAddress problem={describeProblems(problemsOf(parsed.error))} restart={tradesHref({ account })} />;
  const view = await viewer.query("pageTrades", parsed.data);
  if (view.currencies.length === 0) return <NoTrades />;
  return (
    <PageBody>
      <TradeList params={parsed.data} view={view} />
    </PageBody>
  );
}
