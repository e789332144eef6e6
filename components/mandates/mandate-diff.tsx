import type { ReactNode } from "react";
import { changedKeys, type MandateKey } from "@/lib/core/mandate/diff";
import type { Mandate } from "@/lib/core/mandate/mandate";
import { textsOf } from "./draft";
import { FIELDS, unitOf } from "./fields";

/** Of a list of symbols, only those that the other side lacks. */
function describe(key: MandateKey, mandate: Mandate, other: Mandate, currency: string): string {
  if (key === "symbols") return mandate.symbols.filter((symbol) => !other.symbols.includes(symbol)).join(", ");
  const value = mandate[key];
  if (value === undefined) return key === "instructions" ? "none" : "not enforced";
  if (typeof value === "boolean") return value ? "yes" : "no";
  const text = textsOf(key, value).join(key === "stopRangeBps" ? " to " : " losses, × ");
  return `${text} ${unitOf(key, currency) ?? ""}`.trim();
}

export function MandateDiff({ before, after, currency }: { before: Mandate; after: Mandate; currency: string }): ReactNode {
  const keys = changedKeys(before, after);
  if (keys.length === 0) return <p className="text-muted">No changes.</p>;
  return (
    <ul className="flex flex-col gap-1.5">
      {keys.map((key) => {
        const [removed, added] = [describe(key, before, after, currency), describe(key, after, before, currency)];
        return (
          <li key={key} className="wrap-anywhere flex flex-wrap items-baseline gap-1.5 whitespace-pre-wrap tabular-nums">
            <span className="mr-auto font-medium">{FIELDS[key].label}</span>
            {removed && <del className="rounded bg-bad-soft px-1.5 text-bad no-underline">− {removed}</del>}
            {added && <ins className="rounded bg-good-soft px-1.5 text-good no-underline">+ {added}</ins>}
            {!removed && !added && key === "symbols" && <span className="text-muted">reordered</span>}
          </li>
        );
      })}
    </ul>
  );
}
