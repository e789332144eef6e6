import type { ReactNode } from "react";

const SHOWN_DIGITS = 16;

/** The start of a hash, with all of it in the tooltip. */
export function Hash({ value }: { value: string }): ReactNode {
  return (
    <code title={value} className="whitespace-nowrap text-xs">
      {value.slice(0, SHOWN_DIGITS)}…
    </code>
  );
}
