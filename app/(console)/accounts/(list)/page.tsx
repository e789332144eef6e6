import { Plus } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AccountList } from "@/components/accounts/account-list";
import { requireViewer } from "@/components/data/viewer";
import { ResumeAll } from "@/components/halts/resume-all";
import { LinkButton } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page";
import { can } from "@/lib/core/actor";

export const metadata: Metadata = { title: "Accounts" };

export default async function AccountsPage(): Promise<ReactNode> {
  const { actor } = await requireViewer();
  const operates = can(actor, "operate");
  const newAccount = operates && (
    <LinkButton variant="primary" href="/accounts/new">
      <Plus /> New account
    </LinkButton>
  );
  return (
    <>
      <PageHeader title="Accounts">
        {operates && <ResumeAll />}
        {newAccount}
      </PageHeader>
      <AccountList firstStep={newAccount} />
    </>
  );
}
