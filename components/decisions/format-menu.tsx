"use client";

import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Closing, MENU_ITEM, Menu } from "./menu";

const FORMATS = { csv: "CSV, for a spreadsheet", jsonl: "JSON Lines, with text unchanged" };

interface FormatMenuProps {
  /** The route that exports. */
  path: string;
  selection: Record<string, string>;
  /** What the file holds. */
  children: ReactNode;
}

export function FormatMenu({ path, selection, children }: FormatMenuProps): ReactNode {
  const trigger = (
    <Button size="sm">
      <Download /> Export
    </Button>
  );
  return (
    <Menu label="Export" trigger={trigger}>
      {Object.entries(FORMATS).map(([format, words]) => (
        <Closing key={format}>
          <a download href={`${path}?${new URLSearchParams({ ...selection, format })}`} className={MENU_ITEM}>
            {words}
          </a>
        </Closing>
      ))}
      <p className="mt-1 border-t p-2 text-muted text-xs">{children}</p>
    </Menu>
  );
}
