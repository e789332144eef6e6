import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { LinkTabs } from "@/components/ui/link-tabs";
import { PageBody, PageHeader } from "@/components/ui/page";
import { can } from "@/lib/core/actor";
import { managesUsers } from "@/lib/features/access/reach";

export default async function SettingsLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { actor } = await requireViewer();
  const tabs = [
    { href: "/settings/users", label: "Users", shown: managesUsers(actor) },
    { href: "/settings/sessions", label: "Sessions", shown: true },
    { href: "/settings/keys", label: "Keys", shown: can(actor, "administer") },
    { href: "/settings/webhooks", label: "Webhooks", shown: managesUsers(actor) },
  ];
  return (
    <>
      <PageHeader title="Settings" />
      <LinkTabs label="Settings" tabs={tabs.filter(({ shown }) => shown)} />
      <PageBody>{children}</PageBody>
    </>
  );
}
