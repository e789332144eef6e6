import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Time } from "@/components/ui/time";

// A mandate's history and a group's are made of the same parts.

export interface Change {
  label: string;
  removed: string;
  added: string;
}

export function ChangeRow({ label, removed, added, children }: Change & { children?: ReactNode }): ReactNode {
  return (
    <li className="wrap-anywhere flex flex-wrap items-baseline gap-1.5 whitespace-pre-wrap tabular-nums">
      <span className="mr-auto font-medium">{label}</span>
      {removed && <del className="rounded bg-bad-soft px-1.5 text-bad no-underline">− {removed}</del>}
      {added && <ins className="rounded bg-good-soft px-1.5 text-good no-underline">+ {added}</ins>}
      {children}
    </li>
  );
}

/** `versions` are those shown, newest first. */
export function VersionPages({ versions, current }: { versions: { version: number }[]; current: number }): ReactNode {
  const oldest = versions.at(-1)?.version ?? 1;
  return (
    <>
      {versions[0]?.version !== current && (
        <Link href="?" scroll={false} className="underline">
          Newest
        </Link>
      )}
      {oldest > 1 && (
        <Link href={`?before=${oldest}`} scroll={false} className="underline">
          Older
        </Link>
      )}
    </>
  );
}

interface VersionEntryProps {
  version: number;
  at: string;
  author: string;
  note: string | null;
  inForce: boolean;
  onStartFrom?(): void;
  /** What it changed. */
  children: ReactNode;
}

export function VersionEntry({ version, at, author, note, inForce, onStartFrom, children }: VersionEntryProps): ReactNode {
  return (
    <li className="flex flex-col gap-2 p-3">
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="font-semibold">Version {version}</h3>
        {inForce && <Badge tone="good">In force</Badge>}
        {onStartFrom && (
          <Button size="sm" variant="ghost" className="ml-auto" onClick={onStartFrom}>
            Start from this version
          </Button>
        )}
      </div>
      <p className="wrap-anywhere text-muted text-xs">
        {author} · <Time value={at} />
      </p>
      {note && <p className="wrap-anywhere whitespace-pre-wrap">{note}</p>}
      {children}
    </li>
  );
}
