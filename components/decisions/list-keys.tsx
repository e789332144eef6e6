"use client";

import { type ReactNode, type RefObject, useEffect } from "react";
import { moveFocus } from "./menu";

const STEPS: Record<string, number> = { j: 1, k: -1 };

/** j and k move the focus along the rows' links, so Enter is the browser's own. */
export function useListKeys(search: RefObject<HTMLInputElement | null>): void {
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
      const rows = [...document.querySelectorAll<HTMLElement>("[data-row-link]")];
      const step = STEPS[event.key];
      if (event.target === search.current && event.key === "ArrowDown") moveFocus(rows, 1);
      else if ((event.target as Element).closest("input, textarea, select, [role=dialog]")) return;
      else if (step) moveFocus(rows, step);
      else if (event.key === "/") search.current?.focus();
      else return;
      event.preventDefault();
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, [search]);
}

export function KeyHint(): ReactNode {
  return (
    <p className="mr-2 text-muted text-xs *:ml-1.5 *:rounded *:border *:bg-panel *:px-1 *:font-sans max-md:hidden">
      <kbd>j</kbd>
      <kbd>k</kbd> move <kbd>Enter</kbd> open <kbd>/</kbd> search
    </p>
  );
}
