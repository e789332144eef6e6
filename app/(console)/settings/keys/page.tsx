import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { KeyList } from "@/components/settings/key-list";
import { NotForRole, RealDataNotice } from "@/components/settings/notices";
import { can, reaches } from "@/lib/core/actor";
import { listKeysWithUsage } from "@/lib/features/access/keys";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export const metadata: Metadata = { title: "Keys" };

export default async function KeysPage(): Promise<ReactNode> {
  const { actor, workspace } = await requireViewer();
  if (!can(actor, "administer")) return <NotForRole>Only an admin can manage keys.</NotForRole>;
  const { gate } = sharedRuntime().desk;
  const accountIds = (await gate.store.accountIds()).filter((id) => reaches(actor, id));
  return (
    <>
      {workspace.kind !== "own" && <RealDataNotice things="keys" />}
      <KeyList keys={await listKeysWithUsage(gate, actor)} accountIds={accountIds} />
    </>
  );
}
