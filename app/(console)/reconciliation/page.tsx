import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { ReconciliationView } from "@/components/reconciliation/reconciliation-view";

export const metadata: Metadata = { title: "Reconciliation" };

export default async function ReconciliationPage(): Promise<ReactNode> {
  return <ReconciliationView accounts={await (await requireViewer()).query("listAccounts", undefined)} />;
}
