"use client";

import clsx from "clsx";
import { Check, ChevronDown, LoaderCircle, Search, X } from "lucide-react";
import { DateTime } from "luxon";
import { debounce, useQueryStates } from "nuqs";
import { type ReactNode, useRef, useState, useTransition } from "react";
import { useLive } from "@/components/data/use-live";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { formatDecimal, wordsOf } from "@/components/ui/format";
import { usePreferences } from "@/components/ui/preferences";
import type { Facet } from "@/lib/features/decisions/list/facets";
import { type FilterParams, filterParams, selectionOf } from "./filter-params";
import { useListKeys } from "./list-keys";
import { Closing, MENU_ITEM, Menu } from "./menu";

const RECOUNT_EVERY_MS = 5000;
/** The others are names that people gave, and are shown as given. */
const WORDED: readonly Facet[] = ["verdict", "code", "flag", "evidence"];

function choiceWords(facet: Facet, value: string): string {
  if (facet === "mandateVersion") return `Version ${value}`;
  return WORDED.includes(facet) ? wordsOf(value) : value;
}

interface FacetChoicesProps {
  facet: Facet;
  selection: Record<string, string>;
  onChoose(value: string | null): void;
}

function FacetChoices({ facet, selection, onChoose }: FacetChoicesProps): ReactNode {
  const [find, setFind] = useState("");
  const { [facet]: chosen, ...filter } = selection;
  const { data, error } = useLive("listChoices", { facet, filter, find }, { everyMs: RECOUNT_EVERY_MS });
  const note = !data
    ? "Counting…"
    : data.more
      ? "These are the commonest. Type to find others."
      : data.choices.length === 0 && "None under these filters.";
  return (
    <>
      <Input
        aria-label="Find a choice"
        placeholder="Find…"
        maxLength={128}
        className="m-1 shrink-0"
        value={find}
        onChange={(event) => setFind(event.target.value)}
      />
      {data?.choices.map(({ value, n, capped }) => (
        <Closing key={value}>
          <button
            type="button"
            aria-pressed={value === chosen}
            className={MENU_ITEM}
            onClick={() => onChoose(value === chosen ? null : value)}
          >
            <Check className={clsx(value !== chosen && "invisible")} />
            <span className="flex-1 truncate">{choiceWords(facet, value)}</span>{" "}
            <span className="text-muted text-xs tabular-nums">
              {formatDecimal(String(n))}
              {capped && "+"}
            </span>
          </button>
        </Closing>
      ))}
      {(error || note) && (
        <p role="status" className={clsx("p-2 text-xs", error ? "text-bad" : "text-muted")}>
          {error?.message ?? note}
        </p>
      )}
    </>
  );
}

const TYPING_PAUSE_MS = 250;

interface FilterChipProps {
  label: string;
  /** What the filter is set to, in words. */
  value: string | null;
  onClear(): void;
  children: ReactNode;
}

function FilterChip({ label, value, onClear, children }: FilterChipProps): ReactNode {
  const trigger = (
    <button type="button" className="flex h-full min-w-0 items-center gap-1 rounded-md px-2 hover:bg-hover">
      <span className="text-muted">{label}</span>{" "}
      {value ? <span className="truncate font-medium">{value}</span> : <ChevronDown className="size-3 text-muted" />}
    </button>
  );
  return (
    <span
      className={clsx(
        "flex h-7 max-w-full items-center rounded-md border border-line-strong",
        value ? "bg-panel" : "border-dashed",
      )}
    >
      <Menu label={label} trigger={trigger}>
        {children}
      </Menu>
      {value && (
        <button
          type="button"
          aria-label={`Remove the ${label.toLowerCase()} filter`}
          className="grid h-full w-6 shrink-0 place-items-center rounded-md text-muted hover:bg-hover hover:text-ink"
          onClick={onClear}
        >
          <X className="size-3" />
        </button>
      )}
    </span>
  );
}

interface Period {
  from: string | null;
  to: string | null;
}

const RECENT_HOURS = { "Last hour": 1, "Last 24 hours": 24, "Last 7 days": 7 * 24, "Last 30 days": 30 * 24 };
const ENDS = [
  ["from", "From"],
  ["to", "Before"],
] as const;

function TimeFilter({ period, onChange }: { period: Period; onChange(change: Partial<Period>): void }): ReactNode {
  const { zone } = usePreferences();
  function local(time: string, pattern: string): string {
    const moment = DateTime.fromISO(time, { zone: "utc", locale: "en-US" }).setZone(zone);
    return moment.isValid ? moment.toFormat(pattern) : time;
  }
  const words = ENDS.flatMap(([end, label]) =>
    period[end] ? `${label.toLowerCase()} ${local(period[end], "yyyy-MM-dd HH:mm")}` : [],
  );
  return (
    <FilterChip label="Time" value={words.join(", ") || null} onClear={() => onChange({ from: null, to: null })}>
      {Object.entries(RECENT_HOURS).map(([label, hours]) => (
        <Closing key={label}>
          <button
            type="button"
            className={MENU_ITEM}
            onClick={() => onChange({ from: DateTime.utc().minus({ hours }).startOf("minute").toISO(), to: null })}
          >
            {label}
          </button>
        </Closing>
      ))}
      <div className="mt-1 flex flex-col gap-2 border-t p-2">
        {ENDS.map(([end, label]) => (
          <Field key={end} label={`${label} (${zone})`}>
            <Input
              type="datetime-local"
              max="9999-01-01T00:00"
              defaultValue={period[end] ? local(period[end], "yyyy-MM-dd'T'HH:mm") : ""}
              onChange={(event) => onChange({ [end]: DateTime.fromISO(event.target.value, { zone }).toUTC().toISO() })}
            />
          </Field>
        ))}
      </div>
    </FilterChip>
  );
}

const FACETS: readonly [Facet, string][] = [
  ["verdict", "Verdict"],
  ["code", "Reason"],
  ["account", "Account"],
  ["symbol", "Symbol"],
  ["agent", "Agent"],
  ["model", "Model"],
  ["mandateVersion", "Mandate"],
  ["strategy", "Strategy"],
  ["flag", "Flag"],
  ["evidence", "Evidence"],
];

export function DecisionFilterBar(): ReactNode {
  const [loading, startTransition] = useTransition();
  const [params, setParams] = useQueryStates(filterParams, { shallow: false, startTransition });
  const search = useRef<HTMLInputElement>(null);
  useListKeys(search);
  const selection = selectionOf(params);
  const change = (changed: Partial<FilterParams>): void => void setParams({ ...changed, cursor: null }, { history: "push" });
  function searchFor(text: string): void {
    // Each key is debounced apart. A second one would navigate again just after the results show, and undo a click on them.
    if (params.cursor) void setParams({ cursor: null });
    void setParams({ q: text || null }, { limitUrlUpdates: debounce(TYPING_PAUSE_MS) });
  }

  return (
    <search className="flex flex-wrap items-center gap-1.5 border-b px-4 py-2 md:px-6">
      <div className="relative flex w-full items-center sm:w-64">
        <span className="pointer-events-none absolute left-2.5 text-muted *:size-3.5">
          {loading ? <LoaderCircle className="motion-safe:animate-spin" /> : <Search />}
        </span>
        <Input
          ref={search}
          type="search"
          aria-label="Search"
          aria-keyshortcuts="/"
          placeholder="Rationale, symbol, request id…"
          maxLength={200}
          className="w-full pl-8"
          value={params.q ?? ""}
          onChange={(event) => searchFor(event.target.value)}
        />
      </div>
      {FACETS.map(([facet, label]) => (
        <FilterChip
          key={facet}
          label={label}
          value={params[facet] && choiceWords(facet, params[facet])}
          onClear={() => change({ [facet]: null })}
        >
          <FacetChoices facet={facet} selection={selection} onChoose={(value) => change({ [facet]: value })} />
        </FilterChip>
      ))}
      <TimeFilter period={params} onChange={change} />
      {Object.keys(selection).length > 0 && (
        <Button
          variant="ghost"
          size="sm"
          onClick={() => change(Object.fromEntries(Object.keys(selection).map((key) => [key, null])))}
        >
          Clear
        </Button>
      )}
    </search>
  );
}
