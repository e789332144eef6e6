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
import { sizeInWords } from "@/lib/core/bytes";
import type { KeyRole, KeyWithUsage } from "@/lib/features/access/keys";
import { AccessFields, accessOf, Reach } from "./access-fields";
import { RevokeButton } from "./revoke-button";
import { ShownOnce } from "./shown-once";

const ROLES: Record<KeyRole, string> = {
  agent: "Reads snapshots and proposes orders. It cannot approve them.",
  operator: "Also approves and halts. Never give it to an agent.",
  analyst: "Only reads.",
  feed: "Only sends quotes to the paper venue.",
};

const QUOTA_HINT = "How much the key may add to the database in a UTC day, such as 500 MiB or 2 GiB.";

function Usage({ apiKey: { id, name, bytesToday, dailyBytes, revokedAt } }: { apiKey: KeyWithUsage }): ReactNode {
  if (dailyBytes === null) return <span className="text-muted">No quota</span>;
  if (revokedAt) return sizeInWords(bytesToday);
  const usage = `${sizeInWords(bytesToday)} of ${sizeInWords(dailyBytes)}`;
  return (
    <span className="flex flex-wrap items-center gap-x-2">
      <span className="tabular-nums">{usage}</span>
      {bytesToday >= dailyBytes && <Badge tone="warn">Exits only</Badge>}
      <FormDialog
        title="Change the daily quota"
        description={`${name} has stored ${usage} today.`}
        trigger={
          <Button variant="ghost" size="sm" aria-label={`Change the quota of ${name}`}>
            Change
          </Button>
        }
        action="setKeyQuota"
        inputOf={(form) => ({ key: id, quota: String(form.get("quota")) })}
        submitLabel="Set quota"
      >
        <Field label="Daily quota" hint={`${QUOTA_HINT} Past it, only exits are taken.`}>
          <Input name="quota" defaultValue={sizeInWords(dailyBytes)} maxLength={20} autoComplete="off" required autoFocus />
        </Field>
      </FormDialog>
    </span>
  );
}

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
      inputOf={(form) => ({
        name: String(form.get("name")).trim() || undefined,
        quota: String(form.get("quota")).trim() || undefined,
        ...accessOf(form),
      })}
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
      <Field label="Daily quota" hint={`Optional. ${QUOTA_HINT}`}>
        <Input name="quota" placeholder="1 GiB" maxLength={20} autoComplete="off" />
      </Field>
    </FormDialog>
  );
}

export function KeyList({ keys, accountIds }: { keys: KeyWithUsage[]; accountIds: string[] }): ReactNode {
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
          { head: "Accounts", hiddenBelow: "md", cell: (key) => <Reach accounts={key.accounts} /> },
          { head: "Stored today", cell: (key) => <Usage apiKey={key} /> },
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
