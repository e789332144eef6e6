"use client";

import type { ReactNode } from "react";
import { type Confirmation, useActionDialog } from "@/components/data/action-dialog";
import { useLive } from "@/components/data/use-live";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Nothing, Section } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { OutOfDate } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { PublishTarget } from "@/lib/features/audit/publish/targets";

const ADD: Confirmation<"addPublishTarget"> = {
  title: "Publish checkpoints",
  description: "Every checkpoint goes there, the earlier ones too. They hold hashes, counts and times, and nothing of any trade.",
  body: (
    <Field label="Folder or URL" hint="A folder's full path on the server, or an address that takes a POST of JSON.">
      <Input name="address" required maxLength={2000} />
    </Field>
  ),
  confirm: "Publish",
  action: "addPublishTarget",
  input: (fields) => fields,
};

const confirmRemoval = ({ id, shown }: PublishTarget): Confirmation => ({
  title: "Stop publishing here?",
  description: `${shown} gets no more checkpoints. What it already has stays there.`,
  confirm: "Stop publishing",
  danger: true,
  action: "removePublishTarget",
  input: () => ({ id }),
});

export function Publishing({ initial }: { initial: PublishTarget[] }): ReactNode {
  const { data: targets = initial, error } = useLive("readPublishing", {}, { everyMs: 3000, initialData: initial });
  const [dialog, ask] = useActionDialog();
  const add = (
    <Button size="sm" className="text-ink" onClick={() => ask(ADD)}>
      Add a place
    </Button>
  );
  return (
    <Section title="Publishing" aside={add}>
      <OutOfDate error={error} />
      {targets.length === 0 ? (
        <Nothing>Checkpoints stay on this server. Send them to a place that whoever runs it cannot rewrite.</Nothing>
      ) : (
        <ul>
          {targets.map((target) => (
            <li key={target.id} className="flex flex-wrap items-center gap-x-2 border-b px-3 py-1.5 last:border-b-0">
              <code className="wrap-anywhere min-w-0 flex-1 text-xs">{target.shown}</code>
              <Badge tone={target.failures > 0 ? "warn" : target.waiting > 0 ? "info" : "good"}>
                {target.waiting > 0 ? `${target.waiting} waiting` : "Up to date"}
              </Badge>
              <Button size="sm" variant="ghost" aria-label={`Remove ${target.shown}`} onClick={() => ask(confirmRemoval(target))}>
                Remove
              </Button>
              {target.failures > 0 && (
                <p className="basis-full text-warn text-xs">
                  {target.result}. The next attempt is at <Time value={target.dueAt} />.
                </p>
              )}
            </li>
          ))}
        </ul>
      )}
      {dialog}
    </Section>
  );
}
