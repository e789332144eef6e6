import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { AccountView } from "@/components/accounts/account-view";
import { requireViewer } from "@/components/data/viewer";
import type { RouteProps } from "@/components/ui/page";

export const metadata: Metadata = { title: "Account" };

export default async function AccountPage({ params }: RouteProps<"id">): Promise<ReactNode> {
  const summary = await (await requireViewer()).query("readAccountSummary", { account: (await params).id });
  return summary ? <AccountView key={summary.accountStatus.id} initial={summary} /> : notFound();
}
