import { type ReactNode, useState } from "react";
import { EvidenceBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { PaddedSection } from "@/components/ui/card";
import { Input } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import type { TradingAccount } from "@/lib/features/fund/read-fund";

const SEARCHED_FROM = 9;
const MAX_SHOWN = 100;

interface MemberPickerProps {
  candidates: TradingAccount[];
  /** They are listed first, and stay where they are when they are unticked. */
  saved: string[];
  chosen: string[];
  onChange(chosen: string[]): void;
}

export function MemberPicker({ candidates, saved, chosen, onChange }: MemberPickerProps): ReactNode {
  const [search, setSearch] = useState("");
  const [wasMember, isChosen] = [new Set(saved), new Set(chosen)];
  const matches = candidates
    .filter(({ id }) => id.toLowerCase().includes(search.trim().toLowerCase()))
    .sort((a, b) => Number(wasMember.has(b.id)) - Number(wasMember.has(a.id)));
  const found = new Set(matches.map(({ id }) => id));
  const hasAll = matches.every(({ id }) => isChosen.has(id));
  return (
    <PaddedSection title="Members" aside={`${formatCount(chosen.length)} chosen`}>
      {candidates.length >= SEARCHED_FROM && (
        <div className="flex gap-2">
          <Input
            type="search"
            aria-label="Find an account"
            placeholder="Find an account"
            className="flex-1"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
          <Button
            disabled={matches.length === 0}
            onClick={() => onChange(hasAll ? chosen.filter((id) => !found.has(id)) : [...new Set([...chosen, ...found])])}
          >
            {hasAll ? "Remove" : "Choose"} these {formatCount(matches.length)}
          </Button>
        </div>
      )}
      <fieldset aria-label="Accounts" className="max-h-64 min-w-0 overflow-y-auto rounded-md border p-1">
        {matches.slice(0, MAX_SHOWN).map(({ id, evidence, currency }) => (
          <label key={id} className="flex h-7 items-center gap-2 rounded px-1.5 hover:bg-hover">
            <input
              type="checkbox"
              checked={isChosen.has(id)}
              className="accent-ink"
              onChange={({ target }) => onChange(target.checked ? [...chosen, id] : chosen.filter((other) => other !== id))}
            />
            <span className="mr-auto truncate">{id}</span> <span className="text-muted text-xs">{currency}</span>{" "}
            <EvidenceBadge level={evidence} />
          </label>
        ))}
        {matches.length === 0 && <p className="p-1.5 text-muted text-xs">No account matches.</p>}
        {matches.length > MAX_SHOWN && <p className="p-1.5 text-muted text-xs">Search to see the others.</p>}
      </fieldset>
      <p className="text-muted text-xs">
        Live accounts never share a group with others. Members share a currency, unless theirs are at par.
      </p>
    </PaddedSection>
  );
}
