"use client";

import { type ReactNode, useEffect, useState } from "react";
import { Options, Select } from "@/components/ui/field";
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
