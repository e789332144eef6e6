"use client";

import type { ReactNode } from "react";
import { FormDialog } from "@/components/data/action-form";
import { useAction } from "@/components/data/use-action";
import { useLive } from "@/components/data/use-live";
import { useViewer } from "@/components/data/viewer-context";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { PaddedSection } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Field, Input, Textarea } from "@/components/ui/field";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/actor";
import { counted } from "@/lib/core/wording";
import type { TimestampStatus } from "@/lib/features/audit/timestamps/backlog";

function AuthorityDialog(): ReactNode {
  return (
    <FormDialog
      title="Use another authority"
      description="Any RFC 3161 authority that needs no sign-in."
      trigger={<Button size="sm">Use another authority</Button>}
      action="setTimestamping"
      inputOf={(form) => ({ use: "own", url: form.get("url"), certificates: form.get("certificates") })}
      submitLabel="Use this authority"
    >
      <Field label="URL" hint="It is written in the log, so it must hold no secret.">
        <Input name="url" type="url" required maxLength={500} />
      </Field>
      <Field label="Root certificate" hint="As PEM. A token is kept only if its signature leads to this certificate.">
        <Textarea name="certificates" required rows={6} spellCheck={false} className="font-mono text-xs" />
      </Field>
    </FormDialog>
  );
}

function StateBadge({ status: { url, failure, backlog } }: { status: TimestampStatus }): ReactNode {
  if (!url) return <Badge>Off</Badge>;
  if (failure) return <Badge tone="warn">Retrying</Badge>;
  return backlog > 0 ? <Badge tone="info">Stamping</Badge> : <Badge tone="good">On</Badge>;
}

function Figures({ status: { url, stamped, backlog, oldestWaiting, latest } }: { status: TimestampStatus }): ReactNode {
  return (
    <Facts>
      {url && <Fact label="Authority">{url}</Fact>}
      <Fact label="Stamped">{counted(stamped, "day")}</Fact>
      <Fact label="Backlog">{backlog > 0 ? `${counted(backlog, "day")}, from ${oldestWaiting}` : "None"}</Fact>
      {latest && (
        <Fact label={`Root of ${latest.day}`}>
          <Time value={latest.time} />, by {latest.signer}
        </Fact>
      )}
    </Facts>
  );
}

function Controls({ status: { url, preset, failure } }: { status: TimestampStatus }): ReactNode {
  const set = useAction("setTimestamping");
  const retry = useAction("stampNow");
  const error = set.error ?? retry.error;
  return (
    <>
      <div className="flex flex-wrap gap-2">
        {failure && (
          <Button size="sm" disabled={retry.isPending} onClick={() => retry.mutate({})}>
            Try now
          </Button>
        )}
        <Button size="sm" disabled={set.isPending} onClick={() => set.mutate({ use: url ? "none" : "preset" })}>
          {url ? "Turn off" : `Turn on with ${preset.name}`}
        </Button>
        <AuthorityDialog />
      </div>
      <ErrorNotice error={error} />
    </>
  );
}

export function TimestampsPanel({ initial }: { initial: TimestampStatus }): ReactNode {
  const { actor } = useViewer();
  const { data: status = initial, error } = useLive("readTimestamps", {}, { everyMs: 3000, initialData: initial });
  return (
    <PaddedSection title="Timestamps" aside={<StateBadge status={status} />}>
      <p className="text-muted">
        An outside authority signs each day's root with the time, so the day cannot be rewritten later and passed off as old. Only
        the root, a hash, is sent{!status.url ? `: to ${status.preset.url}, or an authority that you name` : ""}.
      </p>
      <ErrorNotice error={error} lead="The status could not be read:" />
      {(status.url || status.stamped > 0) && <Figures status={status} />}
      {status.failure && (
        <Notice tone="warn">
          {status.failure.message} Trading is not affected. Attempt {status.failure.attempts + 1} is at{" "}
          <Time value={status.failure.retryAt} />.
        </Notice>
      )}
      {can(actor, "administer") && !actor.accounts && <Controls status={status} />}
    </PaddedSection>
  );
}
