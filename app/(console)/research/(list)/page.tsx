import { Microscope } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { ResearchRunList } from "@/components/research/run-list";
import { StartForm } from "@/components/research/start-form";
import type { FormKind } from "@/components/research/start-run";
import { RefreshWhileRunning } from "@/components/runs/run-progress";
import { Section } from "@/components/ui/card";
import { ChoiceLinks } from "@/components/ui/choice-links";
import { wordsOf } from "@/components/ui/format";
import { Page, type RouteProps } from "@/components/ui/page";
import { EmptyState } from "@/components/ui/states";
import { can } from "@/lib/core/actor";
import { MAX_RUNS_LISTED } from "@/lib/features/research/runs/read-runs";

export const metadata: Metadata = { title: "Research" };

const PURPOSES: Record<FormKind, string> = {
  evolution:
    "Search bars for trading rules. Every trial counts against later runs on the same data, and its holdout is used once.",
  validation: "Test whether results that you already have could be luck.",
  replay: "Show past bars to a model, and send its proposals through the gate. Nothing reaches a broker.",
};

export default async function ResearchPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const { actor, desk, query } = await requireViewer();
  const search = await searchParams;
  // A replay spends the server's provider keys, and opens accounts of its own.
  const mayReplay = can(actor, "administer") && actor.accounts === null;
  const kinds: FormKind[] = mayReplay ? ["evolution", "validation", "replay"] : ["evolution", "validation"];
  const kind = kinds.find((name) => name === search.new) ?? "evolution";
  const runs = await query("listResearchRuns", { nowMs: desk.gate.clock.nowMs() });
  const accounts = kind === "validation" ? await query("listAccounts", undefined) : [];
  const choices = kinds.map((name) => ({ label: wordsOf(name), href: `/research?new=${name}`, chosen: name === kind }));
  return (
    <Page title="Research">
      <Section title="New run" aside={<ChoiceLinks label="Kind of run" choices={choices} />}>
        <p className="px-3 pt-3 text-muted">{PURPOSES[kind]}</p>
        <StartForm key={kind} kind={kind} accounts={accounts.map(({ id }) => id)} />
      </Section>
      {runs.length === 0 ? (
        <EmptyState icon={Microscope} title="No runs yet">
          Most strategies that look good are luck. Start a run above: it is kept in the log, whatever it finds.
        </EmptyState>
      ) : (
        <Section title="Runs" aside={runs.length === MAX_RUNS_LISTED ? `The newest ${MAX_RUNS_LISTED}` : "Newest first"}>
          <ResearchRunList runs={runs} />
        </Section>
      )}
      {runs.some(({ status }) => status === "running") && <RefreshWhileRunning />}
    </Page>
  );
}
