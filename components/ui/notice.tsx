import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { TONE_CLASSES, type Tone } from "./tone";

export function Notice({ tone = "neutral", className, ...props }: ComponentProps<"div"> & { tone?: Tone }): ReactNode {
  return (
    <div
      role={tone === "bad" ? "alert" : "note"}
      className={clsx("wrap-anywhere rounded-md px-3 py-2", TONE_CLASSES[tone], className)}
      {...props}
    />
  );
}

/** Shows nothing while there is no error. `lead` comes before the error's own message. */
export function ErrorNotice({ error, lead, className }: { error: Error | null; lead?: string; className?: string }): ReactNode {
  if (!error) return null;
  return (
    <Notice tone="bad" className={className}>
      {lead ? `${lead} ${error.message}` : error.message}
    </Notice>
  );
}

export function OutOfDate({ error }: { error: Error | null }): ReactNode {
  return <ErrorNotice error={error} lead="This could not be refreshed, and may be out of date:" />;
}
