import type { ReactNode } from "react";
import { Swatch } from "@/components/charts/chart-tip";

export function Legend({ entries }: { entries: { name: string; colour: string }[] }): ReactNode {
  return (
    <ul className="flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs">
      {entries.map(({ name, colour }) => (
        <li key={name} className="flex items-center gap-1.5">
          <Swatch colour={colour} />
          {name}
        </li>
      ))}
    </ul>
  );
}
