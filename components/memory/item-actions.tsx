"use client";

import type { ReactNode } from "react";
import { type Confirmation, NoteField, useActionDialog } from "@/components/data/action-dialog";
import { useViewer } from "@/components/data/viewer-context";
import { Button } from "@/components/ui/button";
import { Field, Input, Textarea } from "@/components/ui/field";
import { can } from "@/lib/core/actor";
import type { ExclusionCode, MemoryItem } from "@/lib/core/memory/item";

function supersession(item: MemoryItem): Confirmation {
  const { id, kind, symbol, venue, account, snapshotId, effectiveFrom, effectiveUntil } = item;
  return {
    title: "Supersede this item",
    description: "A new item with the same bindings takes its place. Past decisions keep what they saw.",
    confirm: "Supersede",
    action: "remember",
    body: (
      <>
        <Field label="Text">
          <Textarea name="text" rows={5} required defaultValue={item.text} />
        </Field>
        <Field label="New id">
          <Input name="id" required defaultValue={`${id.replace(/-r\d+$/, "")}-r${Number(/-r(\d+)$/.exec(id)?.[1] ?? 1) + 1}`} />
        </Field>
        <Field label="Source">
          <Input name="source" required defaultValue="operator" />
        </Field>
        {item.mandateVersion && (
          <Field label="Mandate version">
            <Input name="mandateVersion" type="number" min={1} required defaultValue={item.mandateVersion} />
          </Field>
        )}
        {(effectiveFrom || effectiveUntil) && (
          <label className="flex items-center gap-2">
            <input type="checkbox" name="keepPeriod" defaultChecked /> Keep its period of effect
          </label>
        )}
      </>
    ),
    input: ({ keepPeriod, mandateVersion, text = "", ...fields }) => ({
      ...fields,
      ...{ kind, symbol, venue, account, snapshotId, text, supersedes: id },
      ...(mandateVersion && { mandateVersion: Number(mandateVersion) }),
      ...(keepPeriod && { effectiveFrom, effectiveUntil }),
    }),
  };
}

interface ItemActionsProps {
  seq: number;
  item: MemoryItem;
  lapses: ExclusionCode[];
}

export function ItemActions({ seq, item, lapses }: ItemActionsProps): ReactNode {
  const [dialog, ask] = useActionDialog();
  if (!can(useViewer().actor, "operate")) return null;
  const retirement: Confirmation = {
    title: "Retire this item",
    description: "No later snapshot or recall will offer it. It stays in the log, and this cannot be undone.",
    body: <NoteField />,
    confirm: "Retire",
    danger: true,
    action: "retireMemory",
    input: ({ note }) => ({ seq, note }),
  };
  return (
    <>
      {item.kind && !lapses.includes("superseded") && <Button onClick={() => ask(supersession(item))}>Supersede</Button>}
      {!lapses.includes("retired") && <Button onClick={() => ask(retirement)}>Retire</Button>}
      {dialog}
    </>
  );
}
