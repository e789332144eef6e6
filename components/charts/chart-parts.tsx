import type { ReactNode } from "react";

export function ChartTip({ heading, children }: { heading: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-1 rounded-md border border-line-strong bg-raised px-2.5 py-2 text-xs tabular-nums shadow-md">
      <span className="text-muted">{heading}</span>
      {children}
    </div>
  );
}

export function Swatch({ colour }: { colour: string }): ReactNode {
  return <span aria-hidden="true" className="inline-block size-2 shrink-0 rounded-xs" style={{ background: colour }} />;
}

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
