import { FlaskConical } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { EvaluationForm } from "@/components/evaluation/evaluation-form";
import { EvaluationRunList } from "@/components/evaluation/run-list";
import { RunView } from "@/components/evaluation/run-view";
import { RefreshWhileRunning } from "@/components/runs/run-progress";
import { Section } from "@/components/ui/card";
import { Page, type RouteProps } from "@/components/ui/page";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export const metadata: Metadata = { title: "Evaluation" };

export default async function EvaluationPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const { actor } = await requireViewer();
  const search = await searchParams;
  const [runId, decision] = [search.run, search.decision].map((value) => [value].flat()[0]);
  const runs = sharedRuntime().evaluations.list(actor);
  // Someone who comes from a decision must not take an earlier run's figures for that decision's.
  const shown = runId || decision ? runs.find(({ id }) => id === runId) : runs[0];
  return (
    <Page title="Evaluation" parent={{ label: "Memory", href: "/memory" }}>
      <Section title="New run" aside="On a scratch database: your accounts are not touched">
        <EvaluationForm key={decision} decision={decision} />
      </Section>
      {shown && <RunView run={shown} />}
      {!shown && runId && (
        <NoMatchState title="No such run">
          Only your newest runs are kept, until the server stops. With the scripted agent, the same seed gives the same numbers
          again.
        </NoMatchState>
      )}
      {!shown && !runId && (
        <EmptyState icon={FlaskConical} title="Nothing measured yet">
          A run measures retrieval, eligibility and use apart, beside two baselines: similarity only, and excluding everything.
          Choose the cases above and run it.
        </EmptyState>
      )}
      {runs.length > 0 && (
        <Section title="Runs" aside="Kept until the server stops">
          <EvaluationRunList runs={runs} shown={shown?.id} />
        </Section>
      )}
      {runs.some(({ state }) => state.status === "running") && <RefreshWhileRunning />}
    </Page>
  );
}
