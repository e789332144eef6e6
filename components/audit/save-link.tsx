import type { ReactNode } from "react";

/** Saves a short text that the page already holds. */
export function SaveLink({ name, text }: { name: string; text: string }): ReactNode {
  const href = `data:application/octet-stream,${encodeURIComponent(text)}`;
  return (
    <a href={href} download={name} aria-label={`Save ${name}`} className="rounded-sm underline">
      Save
    </a>
  );
}
