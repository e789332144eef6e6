"use client";

import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { FormDialog } from "@/components/data/action-form";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { EmptyState } from "@/components/ui/states";
import { DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { ApiKey, KeyRole } from "@/lib/features/access/keys";
import { AccessFields, accessOf, Reach } from "./access-fields";
import { RevokeButton } from "./revoke-button";
import { ShownOnce } from "./shown-once";

const ROLES: Record<KeyRole, string> = {
  agent: "Reads snapshots and proposes orders. It cannot approve them.",
  operator: "Also approves and halts. Never give it to an agent.",
  analyst: "Only reads.",
  feed: "Only sends quotes to the paper venue.",
};

function AddKeyDialog({ accountIds }: { accountIds: string[] }): ReactNode {
  return (
    <FormDialog
      title="Add a key"
      trigger={
        <Button variant="primary" size="sm">
          Add key
        </Button>
      }
      action="addKey"
      inputOf={(form) => ({ name: String(form.get("name")).trim() || undefined, ...accessOf(form) })}
      submitLabel="Make key"
      result={(key) => (
        <ShownOnce label="Key" secret={key}>
          Send it as a bearer token.
        </ShownOnce>
      )}
    >
      <Field label="Name" hint="Optional. Decisions show it as their agent.">
        <Input name="name" maxLength={64} autoComplete="off" autoFocus />
      </Field>
      <AccessFields roles={ROLES} accountIds={accountIds} initial={{ role: "agent", accounts: [] }} />
    </FormDialog>
  );
}

export function KeyList({ keys, accountIds }: { keys: ApiKey[]; accountIds: string[] }): ReactNode {
  return (
    <Section title="Keys" aside={<AddKeyDialog accountIds={accountIds} />}>
      <DataTable
        label="Keys"
        rowClassName={(key) => (key.revokedAt ? "text-muted" : undefined)}
        items={keys}
        keyOf={(key) => key.id}
        empty={
          <EmptyState icon={KeyRound} title="No keys yet">
            An agent needs a key to call the API. A key opens no page of the console.
          </EmptyState>
        }
        columns={[
          { head: "Name", className: "wrap-anywhere font-medium", cell: (key) => key.name },
          { head: "Role", cell: (key) => wordsOf(key.role) },
          { head: "Accounts", cell: (key) => <Reach accounts={key.accounts} /> },
          { head: "Added", hiddenBelow: "md", cell: (key) => <Time value={key.addedAt} /> },
          {
            head: "Actions",
            headHidden: true,
            numeric: true,
            cell: (key) =>
              key.revokedAt ? (
                <Badge>Revoked</Badge>
              ) : (
                <RevokeButton id={key.id} thing="key" name={key.name}>
                  Whatever uses it is refused from its next request. This cannot be undone.
                </RevokeButton>
              ),
          },
        ]}
      />
    </Section>
  );
}
