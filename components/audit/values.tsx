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

/** Saves a short text that the page already holds. */
export function SaveLink({ name, text }: { name: string; text: string }): ReactNode {
  const href = `data:application/octet-stream,${encodeURIComponent(text)}`;
  return (
    <a href={href} download={name} aria-label={`Save ${name}`} className="rounded-sm underline">
      Save
    </a>
  );
}
