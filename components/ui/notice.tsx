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

export function OutOfDate({ error }: { error: Error | null }): ReactNode {
  return error && <Notice tone="bad">This could not be refreshed, and may be out of date: {error.message}</Notice>;
}
