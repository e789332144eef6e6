import { Plus } from "lucide-react";
import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { AccountList } from "@/components/accounts/account-list";
import { ResumeAll } from "@/components/accounts/resume-all";
import { requireViewer } from "@/components/data/viewer";
import { Button } from "@/components/ui/button";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/actor";

export const metadata: Metadata = { title: "Accounts" };

export default async function AccountsPage(): Promise<ReactNode> {
  const { actor } = await requireViewer();
  const operates = can(actor, "operate");
  const newAccount = operates && (
    <Button asChild variant="primary">
      <Link href="/accounts/new">
        <Plus /> New account
      </Link>
    </Button>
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
