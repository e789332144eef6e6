import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { NotForRole, RealDataNotice } from "@/components/settings/notices";
import { UserList } from "@/components/settings/user-list";
import { managesUsers } from "@/lib/features/access/reach";
import { listUsers } from "@/lib/features/access/users";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export const metadata: Metadata = { title: "Users" };

export default async function UsersPage(): Promise<ReactNode> {
  const { actor, workspace } = await requireViewer();
  if (!managesUsers(actor)) return <NotForRole>Only an admin of all accounts can manage users.</NotForRole>;
  const { db, gate } = sharedRuntime().desk;
  return (
    <>
      {workspace.kind !== "own" && <RealDataNotice things="users" />}
      <UserList users={await listUsers(db, actor)} accountIds={await gate.store.accountIds()} />
    </>
  );
}
