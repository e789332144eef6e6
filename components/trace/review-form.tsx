"use client";

import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer-context";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/field";
import { ErrorNotice } from "@/components/ui/notice";
import { can } from "@/lib/core/actor";

export function ReviewForm({ id, reviewed }: { id: string; reviewed: boolean }): ReactNode {
  const { actor } = useViewer();
  const [note, setNote] = useState("");
  const { mutate, isPending, error } = useAction("reviewDecision");
  if (!can(actor, "review")) return null;
  const send = (mark?: boolean): void => mutate({ id, note, reviewed: mark }, { onSuccess: () => setNote("") });
  return (
    <div className="flex flex-col gap-2 print:hidden">
      <Textarea
        aria-label="Note"
        placeholder="What did you find?"
        rows={2}
        value={note}
        readOnly={isPending}
        onChange={(event) => setNote(event.target.value)}
      />
      <ErrorNotice error={error} />
      <div className="flex justify-end gap-2">
        <Button size="sm" disabled={isPending || note.trim() === ""} onClick={() => send()}>
          Add note
        </Button>
        <Button size="sm" variant={reviewed ? "secondary" : "primary"} disabled={isPending} onClick={() => send(!reviewed)}>
          {!reviewed && <Check />}
          {reviewed ? "Remove mark" : "Mark reviewed"}
        </Button>
      </div>
    </div>
  );
}
