"use client";

import { LoaderCircle, Search, X } from "lucide-react";
import { debounce, useQueryStates } from "nuqs";
import { type ReactNode, useTransition } from "react";
import { Button } from "@/components/ui/button";
import { Input, Select } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { EVIDENCE_LEVELS } from "@/lib/core/names";
import { REASON_CODES, VERDICTS } from "@/lib/core/reasons";
import { filterParams } from "./filter-params";

const TYPING_PAUSE_MS = 250;
/** These have no control of their own: a link sets them, and a chip shows and removes them. */
const CHIP_KEYS = ["symbol", "agent", "strategy", "from", "to"] as const;

export function FilterBar({ accounts }: { accounts: string[] }): ReactNode {
  const [loading, startTransition] = useTransition();
  const [params, setParams] = useQueryStates(filterParams, { shallow: false, startTransition });
  const choices = [
    { key: "account", label: "Account", options: accounts.map((id) => [id, id]) },
    { key: "verdict", label: "Verdict", options: VERDICTS.map((verdict) => [verdict, wordsOf(verdict)]) },
    { key: "code", label: "Reason", options: REASON_CODES.map((code) => [code, wordsOf(code)]).toSorted() },
    { key: "evidence", label: "Evidence", options: EVIDENCE_LEVELS.map((level) => [level, wordsOf(level)]) },
  ] as const;

  return (
    <search className="flex flex-wrap items-center gap-2 border-b px-4 py-2 md:px-6">
      <div className="relative flex w-full items-center sm:w-72">
        <span className="pointer-events-none absolute left-2.5 text-muted *:size-3.5">
          {loading ? <LoaderCircle className="motion-safe:animate-spin" /> : <Search />}
        </span>
        <Input
          type="search"
          aria-label="Search"
          placeholder="Rationale, symbol, request id…"
          maxLength={200}
          className="w-full pl-8"
          value={params.q ?? ""}
          onChange={(event) =>
            setParams({ q: event.target.value || null, cursor: null }, { limitUrlUpdates: debounce(TYPING_PAUSE_MS) })
          }
        />
      </div>
      {choices.map(({ key, label, options }) => (
        <Select
          key={key}
          aria-label={label}
          className="w-36 grow sm:grow-0"
          value={params[key] ?? ""}
          onChange={(event) => setParams({ [key]: event.target.value || null, cursor: null })}
        >
          <option value="">Any {label.toLowerCase()}</option>
          {options.map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </Select>
      ))}
      {CHIP_KEYS.filter((key) => params[key]).map((key) => (
        <Button
          key={key}
          title="Remove this filter"
          className="max-w-full"
          onClick={() => setParams({ [key]: null, cursor: null })}
        >
          <span className="text-muted">{wordsOf(key)}</span> <span className="truncate">{params[key]}</span>
          <X />
        </Button>
      ))}
      {Object.entries(params).some(([key, value]) => key !== "cursor" && value) && (
        <Button variant="ghost" onClick={() => setParams(null)}>
          Clear
        </Button>
      )}
    </search>
  );
}
