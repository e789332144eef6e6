"use client";

import { LoaderCircle, Search } from "lucide-react";
import { debounce, useQueryStates } from "nuqs";
import { type ReactNode, useRef, useTransition } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import type { Facet } from "@/lib/features/decisions/list/facets";
import { choiceWords, FacetChoices } from "./facet-choices";
import { FilterChip } from "./filter-chip";
import { type FilterParams, filterParams, selectionOf } from "./filter-params";
import { useListKeys } from "./list-keys";
import { TimeFilter } from "./time-filter";

const TYPING_PAUSE_MS = 250;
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

export function FilterBar(): ReactNode {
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
