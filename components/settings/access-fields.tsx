"use client";

import { type ReactNode, useState } from "react";
import { useViewer } from "@/components/data/viewer-context";
import { Field, Input, Options, Select } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";

const MAX_CHOICES = 50;

interface AccessFieldsProps {
  /** Each role on offer, with what it may do. */
  roles: Record<string, string>;
  accountIds: string[];
  initial: { role: string; accounts: string[] | null };
}

export function accessOf(form: FormData): { role: unknown; accounts?: unknown[] } {
  return { role: form.get("role"), ...(form.get("reach") === "all" ? {} : { accounts: form.getAll("account") }) };
}

function AccountChoices({ accountIds, initial }: { accountIds: string[]; initial: string[] }): ReactNode {
  const [chosen, setChosen] = useState(initial);
  const [search, setSearch] = useState("");
  const matches = accountIds.filter((id) => id.toLowerCase().includes(search.trim().toLowerCase()));
  const shown = [...new Set([...matches.slice(0, MAX_CHOICES), ...chosen])];
  if (accountIds.length === 0) return <p className="text-muted">There are no accounts yet.</p>;
  return (
    <>
      {accountIds.length > 8 && (
        <Input
          type="search"
          aria-label="Find an account"
          placeholder="Find an account"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      <fieldset aria-label="Chosen accounts" className="max-h-48 min-w-0 overflow-y-auto rounded-md border p-1">
        {shown.map((id) => (
          <label key={id} className="flex h-7 items-center gap-2 rounded px-1.5 hover:bg-hover">
            <input
              type="checkbox"
              name="account"
              value={id}
              checked={chosen.includes(id)}
              className="accent-ink"
              onChange={({ target }) => setChosen(target.checked ? [...chosen, id] : chosen.filter((other) => other !== id))}
            />
            <span className="truncate">{id}</span>
          </label>
        ))}
        {matches.length === 0 && <p className="p-1.5 text-muted text-xs">No account matches.</p>}
        {matches.length > MAX_CHOICES && <p className="p-1.5 text-muted text-xs">Search to see the others.</p>}
      </fieldset>
    </>
  );
}

export function AccessFields({ roles, accountIds, initial }: AccessFieldsProps): ReactNode {
  const { actor } = useViewer();
  const [role, setRole] = useState(initial.role);
  const [wanted, setWanted] = useState(initial.accounts ? "some" : "all");
  const mayReachAll = actor.accounts === null && role !== "agent";
  const reach = mayReachAll ? wanted : "some";
  return (
    <>
      <Field label="Role" hint={roles[role]}>
        <Select name="role" value={role} onChange={(event) => setRole(event.target.value)}>
          <Options values={Object.keys(roles)} labelOf={wordsOf} />
        </Select>
      </Field>
      <div className="flex flex-col gap-2">
        <Field label="Reach">
          <Select name="reach" value={reach} onChange={(event) => setWanted(event.target.value)}>
            {mayReachAll && <option value="all">All accounts, now and later</option>}
            <option value="some">Only these accounts</option>
          </Select>
        </Field>
        {reach === "some" && <AccountChoices accountIds={accountIds} initial={initial.accounts ?? []} />}
      </div>
    </>
  );
}

export function Reach({ accounts }: { accounts: string[] | null }): ReactNode {
  if (!accounts) return <span className="text-muted">All</span>;
  return (
    <span title={accounts.join(", ")} className="block max-w-64 truncate">
      {accounts.join(", ")}
    </span>
  );
}
