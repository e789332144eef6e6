import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { ResumeButton } from "@/components/research/resume-button";
import { RunFacts } from "@/components/research/run-facts";
import { RunResults } from "@/components/research/run-results";
import { RefreshWhileRunning, RunProgress } from "@/components/runs/run-progress";
import { RunStatusBadge } from "@/components/runs/run-status-badge";
import { EvidenceBadge } from "@/components/ui/badge";
import { DownloadButton } from "@/components/ui/button";
import { Card, Section, SectionBody } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { PageBody, PageHeader, type RouteProps } from "@/components/ui/page";
import { can } from "@/lib/core/actor";
import { isRefusal } from "@/lib/core/errors";
import { cardOf } from "@/lib/features/research/runs/card";
import { isResumable } from "@/lib/features/research/runs/run";

export const metadata: Metadata = { title: "Research run" };

export default async function RunPage({ params, searchParams }: RouteProps<"id">): Promise<ReactNode> {
  const { actor, desk, query } = await requireViewer();
  const [{ id }, search] = await Promise.all([params, searchParams]);
  const run = await query("readResearchRun", { id, nowMs: desk.gate.clock.nowMs() }).catch((error: unknown) => {
    if (isRefusal(error, "not_found")) notFound();
    throw error;
  });
  const [candidate, reason] = [search.candidate, search.reason].map((value) => [value].flat()[0]);
  const { evidence, timing, limits } = cardOf(run);
  const mayResume = isResumable(run) && (run.by === actor.name || can(actor, "operate"));
  return (
    <>
      <PageHeader title={run.label} parent={{ label: "Research", href: "/research" }}>
        {evidence && <EvidenceBadge level={evidence} />}
        <RunStatusBadge status={run.status} />
        {Object.entries({ text: "Card", json: "Card as JSON" }).map(([format, name]) => (
          <DownloadButton key={format} href={`/research/${run.id}/card?format=${format}`}>
            {name}
          </DownloadButton>
        ))}
      </PageHeader>
      <PageBody>
        <Card>
          {run.status === "running" && (
            <>
              <RunProgress id={run.id} progress={run.progress.total ? run.progress : null} cancel="cancelResearchRun" />
              <RefreshWhileRunning />
            </>
          )}
          <SectionBody className="flex flex-col gap-3">
            {run.status === "failed" ? (
              <Notice tone="bad">{run.summary}</Notice>
            ) : (
              run.summary && <p className="wrap-anywhere font-medium text-base">{run.summary}</p>
            )}
            {mayResume && <ResumeButton id={run.id} />}
            <RunFacts run={run} />
          </SectionBody>
        </Card>
        <RunResults run={run} candidate={candidate} reason={reason} />
        <Section title="How far to trust this">
          <ul className="list-disc space-y-1 py-3 pr-3 pl-7 text-muted">
            {[timing, ...limits].map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        </Section>
      </PageBody>
    </>
  );
}
