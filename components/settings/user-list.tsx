import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { DataTable } from "@/components/ui/data-table";
import { wordsOf } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import type { User } from "@/lib/features/access/users";
import { Reach } from "./access-fields";
import { AddUserDialog, EditUserDialog } from "./user-dialog";

const STATUS_BADGES: Record<User["status"], ReactNode> = {
  active: <Badge tone="good">Active</Badge>,
  invited: <Badge tone="warn">No password yet</Badge>,
  disabled: <Badge>Disabled</Badge>,
};

export function UserList({ users, ...dialog }: { users: User[]; accountIds: string[] }): ReactNode {
  return (
    <Section title="Users" aside={<AddUserDialog {...dialog} />}>
      <DataTable
        label="Users"
        items={users}
        keyOf={(user) => user.id}
        columns={[
          {
            head: "Email",
            className: "wrap-anywhere font-medium",
            cell: (user) => (
              <>
                {user.email} {user.status !== "active" && <span className="md:hidden">{STATUS_BADGES[user.status]}</span>}
              </>
            ),
          },
          { head: "Role", cell: (user) => wordsOf(user.role) },
          { head: "Accounts", hiddenBelow: "md", cell: (user) => <Reach accounts={user.accounts} /> },
          { head: "Status", hiddenBelow: "md", cell: (user) => STATUS_BADGES[user.status] },
          { head: "Added", hiddenBelow: "md", cell: (user) => <Time value={user.addedAt} /> },
          { head: "Actions", headHidden: true, numeric: true, cell: (user) => <EditUserDialog user={user} {...dialog} /> },
        ]}
      />
    </Section>
  );
}
