"use client";

import { ChevronDown, LoaderCircle } from "lucide-react";
import { DateTime } from "luxon";
import { useQueryStates } from "nuqs";
import { type ReactNode, useTransition } from "react";
import { MENU_ITEM, Menu } from "@/components/decisions/menu";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { usePreferences } from "@/components/ui/preferences";
import { ACTIVITY_KINDS } from "@/lib/core/messages/activity";
import type { AccountRow } from "@/lib/features/accounts/list-accounts";
import { type ActivityParams, activityParams } from "./params";
import { PeriodForm } from "./period-form";
import { QUICK_RANGES } from "./ranges";
import { KIND_NAMES } from "./wording";

interface Choices {
  accounts: AccountRow[];
  groups: string[];
}

interface ControlProps {
  params: ActivityParams;
  onChange(change: Partial<ActivityParams>): void;
}

const SCOPE_KEYS = ["account", "group", "replays"] as const;

/** Each choice's value is its part of the address. */
function ScopePicker({ accounts, groups, params, onChange }: Choices & ControlProps): ReactNode {
  const key = SCOPE_KEYS.find((name) => params[name]);
  function choose(value: string): void {
    const chosen = new URLSearchParams(value);
    onChange(Object.fromEntries(SCOPE_KEYS.map((name) => [name, chosen.get(name)])));
  }
  const options = (name: string, values: string[]): ReactNode =>
    values.map((value) => (
      <option key={value} value={`${name}=${value}`}>
        {value}
      </option>
    ));
  return (
    <Select
      aria-label="Account or group"
      className="w-48"
      value={key ? `${key}=${params[key]}` : ""}
      onChange={(event) => choose(event.target.value)}
    >
      <option value="">All accounts</option>
      {accounts.some(({ evidence }) => evidence === "replay") && <option value="replays=true">All, with replays</option>}
      {groups.length > 0 && <optgroup label="Groups">{options("group", groups)}</optgroup>}
      <optgroup label="Accounts">
        {options(
          "account",
          accounts.map(({ id }) => id),
        )}
      </optgroup>
    </Select>
  );
}

function KindMenu({ params, onChange }: ControlProps): ReactNode {
  const chosen = ACTIVITY_KINDS.filter((kind) => params.kind?.split(",").includes(kind));
  const [only] = chosen;
  const trigger = (
    <Button>
      {!only ? "Every kind" : chosen.length === 1 ? KIND_NAMES[only] : `${chosen.length} kinds`}
      <ChevronDown className="text-muted" />
    </Button>
  );
  return (
    <Menu label="Kinds" trigger={trigger}>
      {ACTIVITY_KINDS.map((kind) => (
        <label key={kind} className={MENU_ITEM}>
          <input
            type="checkbox"
            className="accent-accent"
            checked={chosen.includes(kind)}
            onChange={({ target }) => {
              const kinds = target.checked ? [...chosen, kind] : chosen.filter((other) => other !== kind);
              onChange({ kind: kinds.join(",") || null });
            }}
          />
          {KIND_NAMES[kind]}
        </label>
      ))}
      <Button variant="ghost" size="sm" className="m-1" disabled={!params.kind} onClick={() => onChange({ kind: null })}>
        Show every kind
      </Button>
    </Menu>
  );
}

export function ActivityFilterBar(choices: Choices): ReactNode {
  const { zone } = usePreferences();
  const [loading, startTransition] = useTransition();
  const [params, setParams] = useQueryStates(activityParams, { shallow: false, history: "push", startTransition });
  const change = (changed: Partial<ActivityParams>): void => void setParams({ ...changed, cursor: null });
  return (
    <search className="flex flex-col gap-2 border-b px-4 py-2 md:px-6">
      <div className="flex flex-wrap items-center gap-2">
        <ScopePicker {...choices} params={params} onChange={change} />
        <KindMenu params={params} onChange={change} />
        <div className="flex flex-wrap">
          {Object.entries(QUICK_RANGES).map(([name, periodAt]) => (
            <Button key={name} variant="ghost" size="sm" onClick={() => change(periodAt(DateTime.now().setZone(zone)))}>
              {name}
            </Button>
          ))}
        </div>
        {loading && <LoaderCircle className="size-3.5 text-muted motion-safe:animate-spin" />}
      </div>
      <PeriodForm key={[params.from, params.to, zone].join()} period={params} zone={zone} onChange={change} />
    </search>
  );
}
