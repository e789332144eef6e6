import clsx from "clsx";
import { ChevronDown, X } from "lucide-react";
import type { ReactNode } from "react";
import { Menu } from "./menu";

interface FilterChipProps {
  label: string;
  /** What the filter is set to, in words. */
  value: string | null;
  onClear(): void;
  children: ReactNode;
}

export function FilterChip({ label, value, onClear, children }: FilterChipProps): ReactNode {
  const trigger = (
    <button type="button" className="flex h-full min-w-0 items-center gap-1 rounded-md px-2 hover:bg-hover">
      <span className="text-muted">{label}</span>{" "}
      {value ? <span className="truncate font-medium">{value}</span> : <ChevronDown className="size-3 text-muted" />}
    </button>
  );
  return (
    <span
      className={clsx(
        "flex h-7 max-w-full items-center rounded-md border border-line-strong",
        value ? "bg-panel" : "border-dashed",
      )}
    >
      <Menu label={label} trigger={trigger}>
        {children}
      </Menu>
      {value && (
        <button
          type="button"
          aria-label={`Remove the ${label.toLowerCase()} filter`}
          className="grid h-full w-6 shrink-0 place-items-center rounded-md text-muted hover:bg-hover hover:text-ink"
          onClick={onClear}
        >
          <X className="size-3" />
        </button>
      )}
    </span>
  );
}
