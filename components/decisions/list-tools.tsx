"use client";

import clsx from "clsx";
import { Columns3, Download, Flag } from "lucide-react";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { COLUMN_IDS, COLUMN_TITLES, FIXED_COLUMNS, shownColumns } from "./columns";
import { filterParams, selectionOf } from "./filter-params";
import { flagRatesHref } from "./flag-params";
import { Closing, MENU_ITEM, Menu } from "./menu";

export function LiveToggle(): ReactNode {
  const [params, setParams] = useQueryStates(filterParams, { shallow: false });
  const live = Boolean(params.live) && !params.cursor;
  return (
    <Button
      size="sm"
      aria-pressed={live}
      title="Show new decisions as they arrive"
      onClick={() => setParams({ live: live ? null : true, cursor: null })}
    >
      <span className={clsx("size-2 rounded-full", live ? "bg-good motion-safe:animate-pulse" : "border border-muted")} />
      Tail
    </Button>
  );
}

export function FlagRatesLink(): ReactNode {
  const [{ account, evidence }] = useQueryStates(filterParams);
  return (
    <LinkButton size="sm" href={flagRatesHref({ account, evidence })}>
      <Flag /> Flag rates
    </LinkButton>
  );
}

export function ColumnMenu(): ReactNode {
  const [{ columns }, setParams] = useQueryStates(filterParams);
  const shown = shownColumns(columns);
  const trigger = (
    <Button size="sm" className="max-md:hidden">
      <Columns3 /> Columns
    </Button>
  );
  return (
    <Menu label="Columns" trigger={trigger}>
      {COLUMN_IDS.map((id) => (
        <label key={id} className={MENU_ITEM}>
          <input
            type="checkbox"
            className="accent-accent"
            checked={shown.includes(id)}
            disabled={FIXED_COLUMNS.includes(id)}
            onChange={(event) =>
              setParams({ columns: event.target.checked ? [...shown, id] : shown.filter((other) => other !== id) })
            }
          />
          {COLUMN_TITLES[id]}
        </label>
      ))}
    </Menu>
  );
}

const FORMATS = { csv: "CSV, for a spreadsheet", jsonl: "JSON Lines, with text unchanged" };

export function ExportMenu(): ReactNode {
  const [params] = useQueryStates(filterParams);
  const trigger = (
    <Button size="sm">
      <Download /> Export
    </Button>
  );
  return (
    <Menu label="Export" trigger={trigger}>
      {Object.entries(FORMATS).map(([format, words]) => (
        <Closing key={format}>
          <a download href={`/decisions/export?${new URLSearchParams({ ...selectionOf(params), format })}`} className={MENU_ITEM}>
            {words}
          </a>
        </Closing>
      ))}
      <p className="mt-1 border-t p-2 text-muted text-xs">Every decision that meets the filter, with its rationale.</p>
    </Menu>
  );
}
