import clsx from "clsx";
import type { ReactNode } from "react";

export function TextBlock({ children, className }: { children: string; className?: string }): ReactNode {
  return (
    <pre
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a frame that scrolls must be reachable by keyboard
      tabIndex={0}
      className={clsx(
        "prose-text max-h-80 overflow-y-auto rounded-md bg-panel px-2.5 py-2 font-mono text-xs/5 print:max-h-none",
        className,
      )}
    >
      {children}
    </pre>
  );
}
