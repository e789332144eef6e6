import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { wordsOf } from "@/components/ui/format";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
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
      <Table label="Users">
        <thead>
          <Row>
            <HeadCell>Email</HeadCell>
            <HeadCell>Role</HeadCell>
            <HeadCell className="max-md:hidden">Accounts</HeadCell>
            <HeadCell className="max-md:hidden">Status</HeadCell>
            <HeadCell className="max-md:hidden">Added</HeadCell>
            <HeadCell>
              <span className="sr-only">Actions</span>
            </HeadCell>
          </Row>
        </thead>
        <tbody>
          {users.map((user) => (
            <Row key={user.id}>
              <Cell className="wrap-anywhere font-medium">
                {user.email} {user.status !== "active" && <span className="md:hidden">{STATUS_BADGES[user.status]}</span>}
              </Cell>
              <Cell>{wordsOf(user.role)}</Cell>
              <Cell className="max-md:hidden">
                <Reach accounts={user.accounts} />
              </Cell>
              <Cell className="max-md:hidden">{STATUS_BADGES[user.status]}</Cell>
              <Cell className="max-md:hidden">
                <Time value={user.addedAt} />
              </Cell>
              <Cell numeric>
                <EditUserDialog user={user} {...dialog} />
              </Cell>
            </Row>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
