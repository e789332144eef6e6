"use client";

import { type ReactNode, useState } from "react";
import { ActionForm, FormDialog } from "@/components/data/action-form";
import { useViewer } from "@/components/data/viewer-context";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { UserRole } from "@/lib/features/access/reach";
import type { User } from "@/lib/features/access/users";
import { AccessFields, accessOf, Reach } from "./access-fields";
import { ShownOnce } from "./shown-once";

type Step = "access" | "reset" | "disable" | "remove";

const ROLES: Record<UserRole, string> = {
  analyst: "Reads decisions, traces and accounts.",
  reviewer: "Reads, and adds notes and review marks.",
  operator: "Reviews, approves orders, halts and reconciles.",
  admin: "Does everything. Manages users only with a reach of all accounts.",
};

const showLink = (link: string): ReactNode => (
  <ShownOnce label="One-time link" secret={link}>
    Pass it on yourself, as no mail is sent. It sets their password once, within 24 hours.
  </ShownOnce>
);

function AddUserDialog({ accountIds }: { accountIds: string[] }): ReactNode {
  return (
    <FormDialog
      title="Add a user"
      trigger={
        <Button variant="primary" size="sm">
          Add user
        </Button>
      }
      action="addUser"
      inputOf={(form) => ({ email: form.get("email"), ...accessOf(form) })}
      submitLabel="Add and make link"
      result={showLink}
    >
      <Field label="Email">
        <Input name="email" type="email" autoComplete="off" required autoFocus />
      </Field>
      <AccessFields roles={ROLES} accountIds={accountIds} initial={{ role: "analyst", accounts: null }} />
    </FormDialog>
  );
}

function EditUser({ user, accountIds, close }: { user: User; accountIds: string[]; close(): void }): ReactNode {
  const [step, setStep] = useState<Step>("access");
  const { email } = user;
  const isSelf = useViewer().actor.name === email;
  const isDisabled = user.status === "disabled";
  const toggle = isDisabled ? "Enable" : "Disable";
  if (step === "reset") {
    return (
      <ActionForm action="resetPassword" inputOf={() => email} submitLabel="Reset and make link" danger result={showLink}>
        <p>Their password, their sessions and any earlier link stop working at once.</p>
      </ActionForm>
    );
  }
  if (step === "disable") {
    return (
      <ActionForm
        action="setUserDisabled"
        inputOf={() => ({ email, disabled: !isDisabled })}
        submitLabel={`${toggle} user`}
        danger={!isDisabled}
        onDone={close}
      >
        <p>
          {isDisabled
            ? "They can sign in again with their password."
            : "They are signed out at once, and cannot sign in until enabled. Keys that they made keep working."}
        </p>
      </ActionForm>
    );
  }
  if (step === "remove") {
    return (
      <ActionForm action="removeUser" inputOf={() => email} submitLabel="Remove user" danger onDone={close}>
        <p>They are signed out at once. What they did stays in the log, and keys that they made keep working.</p>
      </ActionForm>
    );
  }
  return (
    <>
      <ActionForm action="changeUser" inputOf={(form) => ({ email, ...accessOf(form) })} submitLabel="Save" onDone={close}>
        <AccessFields roles={ROLES} accountIds={accountIds} initial={user} />
      </ActionForm>
      <div className="flex flex-wrap gap-2 border-t pt-3">
        {!isSelf && !isDisabled && (
          <Button size="sm" onClick={() => setStep("reset")}>
            Reset password…
          </Button>
        )}
        <Button size="sm" onClick={() => setStep("disable")}>
          {toggle}…
        </Button>
        <Button size="sm" onClick={() => setStep("remove")}>
          Remove…
        </Button>
      </div>
    </>
  );
}

function EditUserDialog(props: { user: User; accountIds: string[] }): ReactNode {
  const [open, setOpen] = useState(false);
  const { email } = props.user;
  return (
    <Dialog
      title="Edit user"
      description={email}
      open={open}
      onOpenChange={setOpen}
      trigger={
        <Button variant="ghost" size="sm" aria-label={`Edit ${email}`}>
          Edit
        </Button>
      }
    >
      <EditUser {...props} close={() => setOpen(false)} />
    </Dialog>
  );
}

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
