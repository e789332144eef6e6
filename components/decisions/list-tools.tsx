"use client";

import clsx from "clsx";
import { Bookmark, Columns3, Flag, Trash2 } from "lucide-react";
import Link from "next/link";
import { useQueryStates } from "nuqs";
import { type ReactNode, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { Button, LinkButton } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import type { SavedView } from "@/lib/features/decisions/list/saved-views";
import { COLUMN_IDS, COLUMN_TITLES, FIXED_COLUMNS, shownColumns } from "./columns";
import { decisionsHref, filterParams, flagRatesHref, loadFilterParams, searchOf, selectionOf } from "./filter-params";
import { FormatMenu } from "./format-menu";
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

export function ExportMenu(): ReactNode {
  const [params] = useQueryStates(filterParams);
  return (
    <FormatMenu path="/decisions/export" selection={selectionOf(params)}>
      Every decision that meets the filter, with its rationale.
    </FormatMenu>
  );
}

export function SavedViews({ views }: { views: SavedView[] }): ReactNode {
  const [params] = useQueryStates(filterParams);
  const [name, setName] = useState("");
  const save = useAction("saveView");
  const remove = useAction("deleteView");
  const search = searchOf({ ...params, cursor: null });
  const current = views.find((view) => view.search === search);
  const error = save.error ?? remove.error;
  const trigger = (
    <Button size="sm">
      <Bookmark /> <span className="max-w-32 truncate">{current ? `View: ${current.name}` : "Views"}</span>
    </Button>
  );
  return (
    <Menu label="Saved views" trigger={trigger}>
      <form
        className="m-1 flex gap-1.5"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate({ name, search }, { onSuccess: () => setName("") });
        }}
      >
        <Input
          aria-label="Name of the view"
          placeholder="Name this view…"
          maxLength={128}
          className="flex-1"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <Button type="submit" disabled={!name.trim() || save.isPending}>
          {views.some((view) => view.name === name.trim()) ? "Replace" : "Save"}
        </Button>
      </form>
      {error && (
        <p role="alert" className="p-2 text-bad text-xs">
          {error.message}
        </p>
      )}
      {views.map((view) => (
        <div key={view.name} className="flex">
          <div className="min-w-0 flex-1">
            <Closing>
              <Link
                href={decisionsHref(loadFilterParams(new URLSearchParams(view.search)))}
                prefetch={false}
                className={MENU_ITEM}
              >
                <span className="truncate">{view.name}</span>
              </Link>
            </Closing>
          </div>
          <Button
            variant="ghost"
            size="icon"
            aria-label={`Delete ${view.name}`}
            onClick={() => remove.mutate({ name: view.name })}
          >
            <Trash2 />
          </Button>
        </div>
      ))}
      {views.length === 0 && <p className="p-2 text-muted text-xs">A view keeps the filters and columns. Only you see yours.</p>}
    </Menu>
  );
}
