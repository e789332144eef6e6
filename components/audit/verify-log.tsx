"use client";

import { useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { getJson } from "@/components/data/fetch-route";
import { useAction } from "@/components/data/use-action";
import { useViewer } from "@/components/data/viewer-context";
import { Button } from "@/components/ui/button";
import { PaddedSection } from "@/components/ui/card";
import { Field, Textarea } from "@/components/ui/field";
import { ErrorNotice, Notice, OutOfDate } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { counted } from "@/lib/core/wording";
import type { VerificationRun } from "@/lib/features/audit/audit-runs";
import { BreakNotice, NotProved } from "./verification-result";

const POLL_MS = 500;

function Outcome({ run: { state } }: { run: VerificationRun }): ReactNode {
  if (state.status === "running") return <Notice tone="info">Verifying. Trading goes on, and you can leave this page.</Notice>;
  if (state.status === "cancelled") return <Notice>Cancelled, so nothing was established.</Notice>;
  if (state.status === "failed") return <Notice tone="bad">The check could not finish. {state.message}</Notice>;
  return (
    <>
      {state.result.verified && (
        <Notice tone="good">
          <strong className="font-semibold">Verified.</strong> {counted(state.result.checked, "event")} checked, and no break
          found.
        </Notice>
      )}
      <BreakNotice verification={state.result} />
      <NotProved verification={state.result} />
    </>
  );
}

export function VerifyLog(): ReactNode {
  const { workspace } = useViewer();
  const latest = useQuery({
    queryKey: ["audit-verification"],
    queryFn: () => getJson<VerificationRun | null>("/audit/verification", { workspace }),
    networkMode: "always",
    refetchInterval: ({ state }) => (state.data?.state.status === "running" ? POLL_MS : false),
    gcTime: 0,
  });
  const start = useAction("verifyLog");
  const cancel = useAction("cancelVerification");
  const run = latest.data;
  const running = run?.state.status === "running";
  const error = start.error ?? cancel.error;
  const started = run && (
    <span className="wrap-anywhere">
      Started <Time value={run.startedAt} /> by {run.by}
    </span>
  );
  return (
    <PaddedSection title="Verify the log" aside={started}>
      <div aria-live="polite" className="flex flex-col gap-3">
        <OutOfDate error={latest.error} />
        <ErrorNotice error={error} />
        {run && !error && !start.isPending && <Outcome run={run} />}
      </div>
      <p className="text-muted">
        Checks the chain, stored content, views, roots and checkpoints, and runs policy again on every verdict. It changes
        nothing.
      </p>
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          start.mutate({ kept: new FormData(event.currentTarget).get("kept") });
        }}
      >
        <Field
          label="Receipts or checkpoints you kept"
          hint="Optional, one on each line. With one, a cut or a rewrite since then shows too."
        >
          <Textarea
            name="kept"
            rows={2}
            spellCheck={false}
            className="font-mono text-xs"
            placeholder='{"seq": 41, "hash": "…"}'
          />
        </Field>
        <div className="flex gap-2">
          <Button type="submit" variant="primary" disabled={running || start.isPending} aria-busy={running}>
            <ShieldCheck /> Verify now
          </Button>
          {running && <Button onClick={() => cancel.mutate({ id: run.id })}>Cancel</Button>}
        </div>
      </form>
    </PaddedSection>
  );
}
