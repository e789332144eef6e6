import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { tradesHref } from "@/components/history/links";
import { BadAddress, NoTrades } from "@/components/history/states";
import { TradeList } from "@/components/history/trade-list";
import { PageBody } from "@/components/ui/page-header";
import { reaches } from "@/lib/core/actor";
import { describeProblems, problemsOf } from "@/lib/core/errors";
import { tradesParamsSchema } from "@/lib/features/history/report/params";

export const metadata: Metadata = { title: "Trades" };

interface TradesPageProps {
  params: Promise<{ account: string }>;
  searchParams: Promise<SearchParams>;
}

export default async function TradesPage({ params, searchParams }: TradesPageProps): Promise<ReactNode> {
  const viewer = await requireViewer();
  const { account } = await params;
  if (!reaches(viewer.actor, account)) notFound();
  const given = Object.entries(await searchParams).filter(
    ([name, value]) => value && Object.hasOwn(tradesParamsSchema.shape, name),
  );
  const parsed = tradesParamsSchema.safeParse({ ...Object.fromEntries(given), account });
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
