import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { reportHref } from "@/components/history/address";
import { HoldTimesSection, SizeAfterLossesSection } from "@/components/history/habits";
import { HourChart } from "@/components/history/hour-chart";
import { Gaps, NoTrades } from "@/components/history/notices";
import { ReportSummary } from "@/components/history/report-summary";
import { Suggestion } from "@/components/history/suggestion";
import { Worst } from "@/components/history/worst";
import { BadAddress } from "@/components/ui/bad-address";
import { ChoiceLinks } from "@/components/ui/choice-links";
import { PageBody, type RouteProps } from "@/components/ui/page";
import { reaches } from "@/lib/core/actor";

export const metadata: Metadata = { title: "Loss report" };

export default async function ReportPage({ params, searchParams }: RouteProps<"account">): Promise<ReactNode> {
  const viewer = await requireViewer();
  const [{ account }, { currency }] = await Promise.all([params, searchParams]);
  if (!reaches(viewer.actor, account)) notFound();
  const { reports, gaps } = await viewer.query("readLossReports", { account });
  if (reports.length === 0)
    return (
      <PageBody>
        <Gaps gaps={gaps} />
        <NoTrades />
      </PageBody>
    );
  const report = currency ? reports.find((candidate) => candidate.currency === currency) : reports[0];
  if (!report)
    return <BadAddress problem="The account has closed no trade in that currency." restart={reportHref({ account })} />;
  return (
    <PageBody>
      {reports.length > 1 && (
        <div className="flex flex-wrap items-center gap-3">
          <ChoiceLinks
            label="Currency"
            choices={reports.map((each) => ({
              label: each.currency,
              href: reportHref({ account, currency: each.currency }),
              chosen: each === report,
            }))}
          />
          <span className="text-muted text-xs">Currencies are never added together, so each has its own report.</span>
        </div>
      )}
      <Gaps gaps={gaps} />
      <ReportSummary account={account} report={report} />
      <div className="grid gap-4 lg:grid-cols-2 [&>section>div]:h-full">
        <SizeAfterLossesSection account={account} report={report} />
        <HoldTimesSection account={account} report={report} />
      </div>
      <Suggestion account={account} report={report} />
      <Worst account={account} report={report} />
      <HourChart account={account} currency={report.currency} hours={report.hours} />
      <p className="text-muted text-xs">This describes past trades. It is not advice, and says nothing of future results.</p>
    </PageBody>
  );
}
