import type { Metadata } from "next";
import type { SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { activityHref } from "@/components/activity/params";
import { requireViewer, type Viewer } from "@/components/data/viewer";
import { PeriodBar } from "@/components/reports/period-bar";
import { ReportListView } from "@/components/reports/report-list";
import { ReportView } from "@/components/reports/report-view";
import { addressProblem, BadAddress } from "@/components/ui/bad-address";
import { LinkButton } from "@/components/ui/button";
import { Page, PageBody, PageHeader, type RouteProps } from "@/components/ui/page";
import { PrintButton } from "@/components/ui/print-button";
import { isRefusal, parseInput } from "@/lib/core/errors";
import type { ReportList } from "@/lib/features/reports/list-reports";
import { type ReportParams, reportParamsSchema, reportPath, subjectNamed } from "@/lib/features/reports/params";
import type { PeriodReport } from "@/lib/features/reports/read-report";
import { nameOf } from "@/lib/features/reports/wording";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export const metadata: Metadata = { title: "Reports" };

type Loaded = { params: ReportParams; report: PeriodReport } | { params: ReportParams; list: ReportList } | { problem: string };

async function load({ query }: Viewer, { account, group, period, date, page }: SearchParams): Promise<Loaded> {
  try {
    const given = Object.entries({ account, group, period, date, page }).filter(([, value]) => value);
    const params = parseInput(reportParamsSchema, Object.fromEntries(given));
    const [subject, request] = [subjectNamed(params), { ...params, nowMs: sharedRuntime().clock.nowMs() }];
    if (subject) return { params, report: await query("readPeriodReport", { ...request, subject }) };
    return { params, list: await query("listReports", request) };
  } catch (error) {
    return { problem: isRefusal(error, "not_found") ? error.message : addressProblem(error) };
  }
}

export default async function ReportsPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const loaded = await load(await requireViewer(), await searchParams);
  if ("problem" in loaded) {
    return (
      <Page title="Reports">
        <BadAddress problem={loaded.problem} restart="/reports" label="See all reports" />
      </Page>
    );
  }
  const { params } = loaded;
  if ("list" in loaded) {
    const [first] = loaded.list.headlines;
    return (
      <Page title="Reports">
        {first && <PeriodBar params={params} firstDay={first.firstDay} hasEnded={first.status === "ended"} />}
        <ReportListView list={loaded.list} params={params} />
      </Page>
    );
  }
  const { subject, period } = loaded.report;
  const activity = activityHref({ [subject.kind]: subject.name, from: period.from, to: period.to });
  return (
    <>
      <div className="print:hidden">
        <PageHeader title={nameOf(subject)} parent={{ label: "Reports", href: reportPath(null, params) }}>
          <LinkButton size="sm" href={activity}>
            Activity
          </LinkButton>
          <PrintButton />
        </PageHeader>
      </div>
      <PageBody className="max-w-5xl! print:block print:p-0!">
        <PeriodBar params={params} firstDay={period.firstDay} hasEnded={period.hasEnded} />
        <ReportView report={loaded.report} />
      </PageBody>
    </>
  );
}
