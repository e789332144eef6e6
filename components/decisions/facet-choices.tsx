"use client";

import clsx from "clsx";
import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLive } from "@/components/data/use-live";
import { Input } from "@/components/ui/field";
import { formatDecimal, wordsOf } from "@/components/ui/format";
import type { Facet } from "@/lib/features/decisions/list/facets";
import { Closing, MENU_ITEM } from "./menu";

const RECOUNT_EVERY_MS = 5000;
/** The others are names that people gave, and are shown as given. */
const WORDED: readonly Facet[] = ["verdict", "code", "flag", "evidence"];

export function choiceWords(facet: Facet, value: string): string {
  if (facet === "mandateVersion") return `Version ${value}`;
  return WORDED.includes(facet) ? wordsOf(value) : value;
}

interface FacetChoicesProps {
  facet: Facet;
  selection: Record<string, string>;
  onChoose(value: string | null): void;
}

export function FacetChoices({ facet, selection, onChoose }: FacetChoicesProps): ReactNode {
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
