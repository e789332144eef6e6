import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

/** A wide table scrolls inside its own frame, never the page. */
export function Table({ label, className, ...props }: ComponentProps<"table"> & { label: string }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a frame that scrolls must be reachable by keyboard
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className={clsx("w-full border-collapse text-left", className)} {...props} />
    </div>
  );
}

export function Row({ className, ...props }: ComponentProps<"tr">): ReactNode {
  return <tr className={clsx("border-b in-[tbody]:last:border-b-0", className)} {...props} />;
}

export function HeadCell({ numeric, className, ...props }: ComponentProps<"th"> & { numeric?: boolean }): ReactNode {
  return (
    <th
      scope="col"
      className={clsx("h-8 whitespace-nowrap px-3 font-medium text-muted text-xs", numeric && "text-right", className)}
      {...props}
    />
  );
}

export function Cell({ numeric, className, ...props }: ComponentProps<"td"> & { numeric?: boolean }): ReactNode {
  return <td className={clsx("h-8 px-3 py-1", numeric && "text-right tabular-nums", className)} {...props} />;
}
