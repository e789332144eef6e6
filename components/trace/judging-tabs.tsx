"use client";

import { Tabs } from "radix-ui";
import type { ReactNode } from "react";

interface JudgingTab {
  label: ReactNode;
  panel: ReactNode;
}

/** The latest judging is shown first. On paper all follow one another. */
export function JudgingTabs({ tabs }: { tabs: JudgingTab[] }): ReactNode {
  return (
    <Tabs.Root defaultValue={String(tabs.length - 1)} className="flex flex-col gap-3">
      <Tabs.List aria-label="Judgings" className="flex flex-wrap gap-1 rounded-lg border bg-panel p-1 print:hidden">
        {tabs.map(({ label }, index) => (
          <Tabs.Trigger
            key={index}
            value={String(index)}
            className="flex h-7 items-center gap-2 rounded-md px-2.5 font-medium text-muted data-[state=active]:bg-raised data-[state=active]:text-ink data-[state=active]:shadow-xs data-[state=active]:ring data-[state=active]:ring-line-strong"
          >
            {label}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {tabs.map(({ label, panel }, index) => (
        <Tabs.Content
          key={index}
          value={String(index)}
          forceMount
          className="flex flex-col gap-4 not-print:data-[state=inactive]:hidden"
        >
          <p className="hidden gap-2 font-semibold print:flex">{label}</p>
          {panel}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
