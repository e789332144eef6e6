"use client";

import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { Options, Select } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { whyNotParams } from "./params";

const RANGES = { "24h": "Last 24 hours", "7d": "Last 7 days", "30d": "Last 30 days", all: "All time" };

interface ScopeBarProps {
  accounts: string[];
  levels: string[];
  evidence?: string;
  /** For a page that has no range to choose. */
  allTime?: boolean;
}

export function ScopeBar({ accounts, levels, evidence, allTime }: ScopeBarProps): ReactNode {
  const [params, setParams] = useQueryStates(whyNotParams, { shallow: false, history: "push" });
  const choose = (changes: Partial<typeof params>): void => void setParams({ page: null, ...changes });
  return (
    <>
      <Select
        aria-label="Account"
        className="max-w-48"
        value={params.account ?? ""}
        onChange={({ target }) => choose({ account: target.value || null, evidence: null })}
      >
        <option value="">All accounts</option>
        <Options values={accounts} />
      </Select>
      {evidence && (
        <Select aria-label="Evidence level" value={evidence} onChange={({ target }) => choose({ evidence: target.value })}>
          <Options values={levels} labelOf={wordsOf} />
        </Select>
      )}
      {!allTime && (
        <Select aria-label="Range" value={params.range ?? "30d"} onChange={({ target }) => choose({ range: target.value })}>
          {Object.entries(RANGES).map(([range, label]) => (
            <option key={range} value={range}>
              {label}
            </option>
          ))}
        </Select>
      )}
    </>
  );
}
