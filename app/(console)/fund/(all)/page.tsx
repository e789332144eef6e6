import { Landmark, Plus } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { fundHref, loadFundAddress } from "@/components/fund/fund-params";
import { FundSummary } from "@/components/fund/fund-summary";
import { ScopeSections } from "@/components/fund/scope-sections";
import { LinkButton } from "@/components/ui/button";
import { ChoiceLinks } from "@/components/ui/choice-links";
import { wordsOf } from "@/components/ui/format";
import { Page, PageBody, PageHeader, type RouteProps } from "@/components/ui/page";
import { EmptyState } from "@/components/ui/states";
import { can } from "@/lib/core/actor";

export const metadata: Metadata = { title: "Fund" };

export default async function FundPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const [viewer, address] = await Promise.all([requireViewer(), loadFundAddress("/fund", searchParams)]);
  const fund = await viewer.query("readFund", { groupPage: address.groupPage });
  const { pools } = fund;
  const pool = pools.find(({ evidence, currency }) => evidence === address.evidence && currency === address.currency) ?? pools[0];
  if (!pool) {
    return (
      <Page title="Fund">
        <EmptyState
          icon={Landmark}
          title="No account trades yet"
          action={<LinkButton href="/accounts">Go to Accounts</LinkButton>}
        >
          This page adds up your accounts' equity, results and exposure, and puts limits on several together.
        </EmptyState>
      </Page>
    );
  }
  const choices = pools.map(({ evidence, currency }) => ({
    label: `${wordsOf(evidence)} · ${currency}`,
    href: fundHref({ ...address, evidence, currency, asset: null, assetPage: 1, accountPage: 1 }),
    chosen: evidence === pool.evidence && currency === pool.currency,
  }));
  return (
    <>
      <PageHeader title="Fund">
        {can(viewer.actor, "operate") && (
          <LinkButton href="/fund/new">
            <Plus /> New group
          </LinkButton>
        )}
      </PageHeader>
      <PageBody>
        <FundSummary initial={fund} address={address} />
        {pools.length > 1 && (
          <div className="mt-2 flex">
            <ChoiceLinks label="Evidence level and currency" choices={choices} />
          </div>
        )}
        <ScopeSections scope={{ evidence: pool.evidence, currency: pool.currency }} address={address} />
      </PageBody>
    </>
  );
}
