import type { Metadata } from "next";
import type { SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { requireViewer, type Viewer } from "@/components/data/viewer";
import { addressProblem, BadAddress } from "@/components/ui/bad-address";
import { LinkButton } from "@/components/ui/button";
import { PageBody, PageHeader, type RouteProps } from "@/components/ui/page";
import { EmptyState } from "@/components/ui/states";
import { AbstentionRuns } from "@/components/why-not/episodes";
import { Overshoots } from "@/components/why-not/overshoots";
import { loadWhyNotParams, whyNotHref } from "@/components/why-not/params";
import { Reasons } from "@/components/why-not/reasons";
import { ScopeBar } from "@/components/why-not/scope-bar";
import { StageDecisions, Stages } from "@/components/why-not/stages";
import { parseInput } from "@/lib/core/errors";
import { type WhyNot, type WhyNotParams, whyNotSchema } from "@/lib/features/decisions/counts/why-not";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export const metadata: Metadata = { title: "Why not?" };

type Loaded = { params: WhyNotParams; view: WhyNot | null } | { problem: string };

async function load(viewer: Viewer, searchParams: SearchParams): Promise<Loaded> {
  try {
    const params = parseInput(
      whyNotSchema,
      Object.fromEntries(Object.entries(loadWhyNotParams(searchParams)).filter(([, value]) => value)),
    );
    return { params, view: await viewer.query("whyNot", { ...params, nowMs: sharedRuntime().clock.nowMs() }) };
  } catch (error) {
    return { problem: addressProblem(error) };
  }
}

function Body({ loaded }: { loaded: Loaded }): ReactNode {
  if ("problem" in loaded) return <BadAddress problem={loaded.problem} restart="/why-not" />;
  const { params, view } = loaded;
  const { account, range } = params;
  if (!view) {
    const widen = (range !== "all" || params.evidence) && (
      <LinkButton href={whyNotHref({ account, range: "all" })}>Show all time</LinkButton>
    );
    return (
      <EmptyState title="No decisions in this range" action={widen}>
        Once an agent has proposed something, this page shows where and why its trades were lost.
      </EmptyState>
    );
  }
  const { evidence, from, to, bucket, verdicts, reasons } = view;
  const scope = { account, range, evidence, from, to };
  return (
    <PageBody>
      <Stages view={view} scope={scope} />
      <StageDecisions chosen={view.chosen} scope={scope} params={params} />
      <div className="grid gap-4 lg:grid-cols-3">
        {(["abstained", "rejected", "no_trade"] as const).map((verdict) => (
          <Reasons key={verdict} verdict={verdict} view={{ bucket, verdicts, reasons }} scope={scope} />
        ))}
      </div>
      <Overshoots {...view.overshoots} scope={scope} />
      <AbstentionRuns {...view.episodes} scope={scope} />
    </PageBody>
  );
}

export default async function WhyNotPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const viewer = await requireViewer();
  const [accounts, loaded] = await Promise.all([viewer.query("listAccounts", undefined), load(viewer, await searchParams)]);
  const view = "view" in loaded ? loaded.view : null;
  return (
    <>
      <PageHeader title="Why not?">
        <ScopeBar accounts={accounts.map(({ id }) => id)} levels={view?.levels ?? []} evidence={view?.evidence} />
      </PageHeader>
      <Body loaded={loaded} />
    </>
  );
}
