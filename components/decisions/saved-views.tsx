"use client";

import { Bookmark, Trash2 } from "lucide-react";
import Link from "next/link";
import { useQueryStates } from "nuqs";
import { type ReactNode, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import type { SavedView } from "@/lib/features/decisions/list/saved-views";
import { decisionsHref, filterParams, loadFilterParams, searchOf } from "./filter-params";
import { Closing, MENU_ITEM, Menu } from "./menu";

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
