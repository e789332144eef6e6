"use client";

import { Monitor, Moon, Sun } from "lucide-react";
import { RadioGroup } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import { Options, Select } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { THEMES, type Theme } from "@/components/ui/preference-cookies";
import { usePreferences } from "@/components/ui/preferences";

export function ZonePicker(): ReactNode {
  const { zone, choose } = usePreferences();
  // Only the browser knows its own zone, and its list of zones need not be the server's.
  const [known, setKnown] = useState<string[]>([]);
  useEffect(() => setKnown([Intl.DateTimeFormat().resolvedOptions().timeZone, ...Intl.supportedValuesOf("timeZone")]), []);
  return (
    <Select aria-label="Time zone" value={zone} onChange={(event) => choose("zone", event.target.value)}>
      <Options values={[...new Set(["UTC", ...known, zone])]} labelOf={(name) => name.replaceAll("_", " ")} />
    </Select>
  );
}

const ICONS: Record<Theme, ReactNode> = { system: <Monitor />, light: <Sun />, dark: <Moon /> };

export function ThemePicker(): ReactNode {
  const { theme, choose } = usePreferences();
  return (
    <RadioGroup.Root
      aria-label="Theme"
      value={theme}
      onValueChange={(value) => choose("theme", value as Theme)}
      className="flex rounded-md bg-hover p-0.5"
    >
      {THEMES.map((option) => (
        <RadioGroup.Item
          key={option}
          value={option}
          aria-label={wordsOf(option)}
          title={wordsOf(option)}
          className="grid h-6 flex-1 place-items-center rounded text-muted aria-checked:bg-canvas aria-checked:text-ink aria-checked:shadow-xs [&_svg]:size-3.5"
        >
          {ICONS[option]}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
