import type { Metadata } from "next";
import type { SearchParams } from "nuqs/server";
import type { ReactNode } from "react";
import { requireViewer, type Viewer } from "@/components/data/viewer";
import { flagRatesHref, loadFlagParams } from "@/components/decisions/filter-params";
import { FlagCards } from "@/components/flags/flag-cards";
import { RateTables } from "@/components/flags/rate-tables";
import { addressProblem, BadAddress } from "@/components/ui/bad-address";
import { LinkButton } from "@/components/ui/button";
import { PageBody, PageHeader, type RouteProps } from "@/components/ui/page";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import { ScopeBar } from "@/components/why-not/scope-bar";
import { parseInput } from "@/lib/core/errors";
import { type FlagRates, type FlagRatesParams, flagRatesSchema } from "@/lib/features/decisions/counts/flag-rates";

export const metadata: Metadata = { title: "Flag rates" };

type Loaded = { params: FlagRatesParams; rates: FlagRates | null } | { problem: string };

async function load(viewer: Viewer, searchParams: SearchParams): Promise<Loaded> {
  try {
    const { account, evidence } = loadFlagParams(searchParams);
    const params = parseInput(flagRatesSchema, { account: account || undefined, evidence: evidence || undefined });
    return { params, rates: await viewer.query("flagRates", params) };
  } catch (error) {
    return { problem: addressProblem(error) };
  }
}

function Body({ loaded }: { loaded: Loaded }): ReactNode {
  if ("problem" in loaded) return <BadAddress problem={loaded.problem} restart={flagRatesHref({})} label="Show all accounts" />;
  const { params, rates } = loaded;
  if (!rates) {
    return params.account || params.evidence ? (
      <NoMatchState title="No decisions match" action={<LinkButton href={flagRatesHref({})}>Show all accounts</LinkButton>}>
        There are none of this account and evidence level.
      </NoMatchState>
    ) : (
      <EmptyState title="No decisions yet">
        Once an agent has proposed something, this page shows how often its reasoning is flagged for review.
      </EmptyState>
    );
  }
  const scope = { account: params.account, evidence: rates.evidence };
  return (
    <PageBody>
      <p className="text-muted">A flag marks a decision for review and never changes its verdict. Rates are over all time.</p>
      <FlagCards overall={rates.overall} days={rates.days} scope={scope} />
      <RateTables groups={rates.groups} scope={scope} />
    </PageBody>
  );
}

export default async function FlagRatesPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const viewer = await requireViewer();
  const [accounts, loaded] = await Promise.all([viewer.query("listAccounts", undefined), load(viewer, await searchParams)]);
  const rates = "rates" in loaded ? loaded.rates : null;
  return (
    <>
      <PageHeader title="Flag rates" parent={{ label: "Decisions", href: "/decisions" }}>
        <ScopeBar accounts={accounts.map(({ id }) => id)} levels={rates?.levels ?? []} evidence={rates?.evidence} allTime />
      </PageHeader>
      <Body loaded={loaded} />
    </>
  );
}
