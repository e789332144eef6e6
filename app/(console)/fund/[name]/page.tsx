import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { z } from "zod";
import { requireViewer } from "@/components/data/viewer";
import { groupHref, loadFundAddress } from "@/components/fund/fund-params";
import { GroupStatus } from "@/components/fund/group-status";
import { GroupWorkbench } from "@/components/fund/group-workbench";
import { ScopeSections } from "@/components/fund/scope-sections";
import { GroupControls } from "@/components/halts/group-controls";
import { LinkButton } from "@/components/ui/button";
import { PageBody, PageHeader, type RouteProps } from "@/components/ui/page";

export const metadata: Metadata = { title: "Group" };

const EDITOR_ANCHOR = "edit";

async function Editor({ name, before }: { name: string; before: unknown }): Promise<ReactNode> {
  const viewer = await requireViewer();
  const [candidates, history] = await Promise.all([
    viewer.query("listTradingAccounts", undefined),
    viewer.query("readGroupHistory", { group: name, before: z.coerce.number().int().min(2).safeParse(before).data }),
  ]);
  return (
    <>
      <h2 id={EDITOR_ANCHOR} className="mt-4 scroll-mt-4 font-semibold text-base">
        Members and limits
      </h2>
      <GroupWorkbench key={`${viewer.workspace.id}/${name}`} candidates={candidates} saved={{ name, history }} />
    </>
  );
}

export default async function GroupPage({ params, searchParams }: RouteProps<"name">): Promise<ReactNode> {
  const [viewer, { name }, { before }] = await Promise.all([requireViewer(), params, searchParams]);
  const group = await viewer.query("readGroup", { group: name });
  if (!group) notFound();
  const { limits } = group;
  const address = await loadFundAddress(groupHref(name), searchParams);
  return (
    <>
      <PageHeader title={name} parent={{ label: "Fund", href: "/fund" }}>
        {limits && (
          <>
            <LinkButton href={`/activity?group=${name}`}>Activity</LinkButton>
            <LinkButton href={`/reports?group=${name}`}>Reports</LinkButton>
            <LinkButton href={`#${EDITOR_ANCHOR}`}>Edit</LinkButton>
            <GroupControls group={name} />
          </>
        )}
      </PageHeader>
      <PageBody>
        <GroupStatus initial={group} />
        {limits && (
          <>
            <ScopeSections scope={{ group: name }} address={address} grossLimit={limits.maxGrossExposure} />
            <Editor name={name} before={before} />
          </>
        )}
      </PageBody>
    </>
  );
}
