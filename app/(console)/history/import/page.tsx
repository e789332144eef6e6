import { Lock } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { ImportFlow } from "@/components/import/import-flow";
import { Notice } from "@/components/ui/notice";
import { PageBody, PageHeader, type RouteProps } from "@/components/ui/page";
import { EmptyState } from "@/components/ui/states";
import { can } from "@/lib/core/actor";

export const metadata: Metadata = { title: "Import" };

export default async function ImportPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const { actor, workspace, query } = await requireViewer();
  const account = [(await searchParams).account].flat()[0];
  const accounts = (await query("listAccounts", undefined)).map(({ id }) => id);
  return (
    <>
      <PageHeader title="Import" parent={{ label: "History", href: "/history" }} />
      {can(actor, "operate") ? (
        <PageBody className="max-w-5xl!">
          {workspace.kind !== "own" && (
            <Notice tone="warn">
              You are looking at disposable data. Other users can read what you import here, and it ends with the server.
            </Notice>
          )}
          <ImportFlow accounts={accounts} account={account} />
        </PageBody>
      ) : (
        <EmptyState icon={Lock} title="Importing needs an operator">
          An import adds to the log for good, so only an operator or an administrator can make one.
        </EmptyState>
      )}
    </>
  );
}
