"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { formatTime, type TimeStyle } from "./format";
import { usePreferences } from "./preferences";

/** A moment in the viewer's chosen zone, which it names. */
export function Time({ value, show = "second", className }: { value: string; show?: TimeStyle; className?: string }): ReactNode {
  const { text, zone } = formatTime(value, usePreferences().zone, show);
  return (
    <time dateTime={value} title={value} className={clsx("whitespace-nowrap tabular-nums", className)}>
      {text} <span className="text-[0.85em] text-muted">{zone}</span>
    </time>
  );
}
