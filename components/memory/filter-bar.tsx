"use client";

import { debounce, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { Input, Options, Select } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { MEMORY_KINDS } from "@/lib/core/memory/item";
import { memoryParams } from "./params";

export function MemoryFilterBar({ accounts }: { accounts: string[] }): ReactNode {
  const [params, setParams] = useQueryStates(memoryParams, { shallow: false });
  function search(text: string): void {
    // Each key is debounced apart. A second one would navigate again just after the results show, and undo a click on them.
    if (params.before) void setParams({ before: null });
    void setParams({ q: text || null }, { limitUrlUpdates: debounce(250) });
  }
  const select = (name: "account" | "kind" | "state", values: readonly string[], label = wordsOf): ReactNode => (
    <Select
      aria-label={wordsOf(name)}
      className="max-w-48"
      value={params[name] ?? ""}
      onChange={({ target }) => void setParams({ [name]: target.value || null, before: null }, { history: "push" })}
    >
      <option value="">All {name}s</option>
      <Options values={values} labelOf={label} />
    </Select>
  );
  return (
    <div className="flex flex-wrap gap-2">
      <Input
        type="search"
        aria-label="Search memory"
        placeholder="Search text, or give an id or a source"
        className="w-full sm:w-80"
        maxLength={200}
        value={params.q ?? ""}
        onChange={({ target }) => search(target.value)}
      />
      {select("account", accounts, String)}
      {select("kind", [...MEMORY_KINDS, "claim"])}
      {select("state", ["current", "lapsed"])}
    </div>
  );
}
