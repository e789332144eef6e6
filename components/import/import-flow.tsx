"use client";

import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { FileUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { type FormEvent, type ReactNode, useId, useState } from "react";
import { useViewer } from "@/components/data/viewer-context";
import { Button } from "@/components/ui/button";
import { PaddedSection } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import type { UploadAnswer } from "@/lib/features/history/import/import-job";
import {
  MAX_UPLOAD_BYTES,
  MAX_UPLOAD_MB,
  UPLOAD_TOO_LARGE,
  type UploadRequest,
  WORKSPACE_HEADER,
} from "@/lib/features/history/import/upload-request";
import { Preview } from "./preview";
import { describeAnswers, QuestionForm } from "./question-form";

interface ImportTargetProps {
  accounts: string[];
  /** The account that the file was last read for. */
  account: string;
  previewed: boolean;
  storing: boolean;
  onPreview(account: string): void;
  onImport(account: string): void;
}

/** What is new depends on the account, so another account is previewed before it can be imported into. */
function ImportTarget({ accounts, account, previewed, storing, onPreview, onImport }: ImportTargetProps): ReactNode {
  const listId = useId();
  const [typed, setTyped] = useState(account);
  const chosen = typed.trim();
  const ready = previewed && chosen === account;

  function submit(event: FormEvent): void {
    event.preventDefault();
    (ready ? onImport : onPreview)(chosen);
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-2">
      <div className="flex flex-wrap items-end gap-3">
        <Field label="Account" className="w-64">
          <Input
            value={typed}
            list={listId}
            maxLength={64}
            disabled={storing}
            onChange={(event) => setTyped(event.target.value)}
          />
        </Field>
        <datalist id={listId}>
          {accounts.map((id) => (
            <option key={id} value={id} />
          ))}
        </datalist>
        <Button type="submit" variant={ready ? "primary" : "secondary"} disabled={storing} aria-busy={storing}>
          {storing ? "Importing…" : ready ? "Import" : "Preview again"}
        </Button>
      </div>
      <p className="text-muted text-xs">
        {accounts.includes(chosen)
          ? "This account exists. Only what it lacks is added."
          : "A new account is opened to hold the history. It sends no orders."}{" "}
        An import cannot be taken out of the log again.
      </p>
    </form>
  );
}

interface DropZoneProps {
  file: File | null;
  disabled: boolean;
  onFile(file: File): void;
}

/** The browser's own file input covers the zone unseen, so a click, a key and a drop all work as they always do. */
function DropZone({ file, disabled, onFile }: DropZoneProps): ReactNode {
  const [dragging, setDragging] = useState(false);
  return (
    <div
      className={clsx(
        "relative flex flex-col items-center gap-1.5 rounded-lg border border-line-strong border-dashed px-4 text-center hover:bg-panel has-focus-visible:outline-2 has-focus-visible:outline-info",
        file ? "py-4" : "py-14",
        dragging && "bg-panel",
      )}
    >
      <FileUp className="size-5 text-muted" />
      <p className="wrap-anywhere font-semibold">{file ? file.name : "Drop a broker's export here, or choose a file"}</p>
      <p className="max-w-xl text-muted">
        {file
          ? "Drop or choose another file to start again."
          : `Alpaca, Binance, Hyperliquid, Interactive Brokers, MetaTrader 5, a TradeMemory database, or any CSV or xlsx of fills, up to ${MAX_UPLOAD_MB} MB. You see a preview before anything is stored.`}
      </p>
      <input
        type="file"
        aria-label="History file"
        title=""
        disabled={disabled}
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onDragEnter={() => setDragging(true)}
        onDragLeave={() => setDragging(false)}
        onDrop={() => setDragging(false)}
        onChange={({ target }) => {
          const chosen = target.files?.[0];
          if (chosen) onFile(chosen);
          // Or choosing the same file again, once it is corrected, would do nothing.
          target.value = "";
        }}
      />
    </div>
  );
}

interface Upload extends Omit<UploadRequest, "fileName"> {
  file: File;
}

const NO_ANSWER = "The file changed, or the server did not answer. Choose it again: importing a file twice adds nothing.";

async function sendUpload(workspace: string, { file, ...rest }: Upload): Promise<UploadAnswer> {
  if (file.size > MAX_UPLOAD_BYTES) throw new Error(UPLOAD_TOO_LARGE);
  const search = new URLSearchParams({ request: JSON.stringify({ ...rest, fileName: file.name }) });
  const headers = { [WORKSPACE_HEADER]: workspace, "content-type": "application/octet-stream" };
  const response = await fetch(`/history/import/upload?${search}`, { method: "POST", headers, body: file }).catch(() => {
    throw new Error(NO_ANSWER);
  });
  const body = await response.json().catch(() => null);
  if (!response.ok || !body) throw new Error(body?.error?.message ?? "The upload failed. The server's log says why.");
  return body;
}

type Choice = Omit<Upload, "dryRun">;

/** A file, then whatever it cannot say for itself, then its preview, then the import. */
export function ImportFlow({ accounts, account }: { accounts: string[]; account?: string }): ReactNode {
  const { workspace } = useViewer();
  const router = useRouter();
  const [choice, setChoice] = useState<Choice | null>(null);
  const preview = useMutation({
    networkMode: "always",
    mutationFn: (chosen: Choice) => sendUpload(workspace, { ...chosen, dryRun: true }),
  });
  const store = useMutation({
    networkMode: "always",
    async mutationFn(chosen: Choice) {
      const answer = await sendUpload(workspace, { ...chosen, dryRun: false });
      if ("question" in answer) throw new Error(answer.message);
      router.push(`/history/${encodeURIComponent(answer.summary.result.account)}`);
    },
  });

  function read(next: Choice): void {
    setChoice(next);
    store.reset();
    preview.mutate(next);
  }

  const storing = store.isPending || store.isSuccess;
  const busy = preview.isPending || storing;
  const asked = preview.data && "question" in preview.data ? preview.data : null;
  const summary = preview.data && "summary" in preview.data ? preview.data.summary : null;
  const answers = describeAnswers(choice?.options ?? {});
  return (
    <>
      <DropZone file={choice?.file ?? null} disabled={busy} onFile={(file) => read({ file, account, options: {} })} />
      {choice && answers && (
        <div className="flex items-center justify-between gap-3 text-muted">
          <p className="wrap-anywhere">Your answers: {answers}.</p>
          <Button size="sm" disabled={busy} onClick={() => read({ ...choice, options: {} })}>
            Answer again
          </Button>
        </div>
      )}
      {preview.isPending && <Notice role="status">Reading the file…</Notice>}
      {preview.error && <Notice tone="bad">{preview.error.message} Nothing was stored.</Notice>}
      {choice && asked && (
        <QuestionForm
          {...asked}
          given={choice.options}
          onAnswer={(answer) => read({ ...choice, options: { ...choice.options, ...answer } })}
        />
      )}
      {summary && <Preview summary={summary} />}
      {choice && (summary || preview.error) && (
        <PaddedSection title="Destination">
          <ImportTarget
            accounts={accounts}
            account={summary?.result.account ?? choice.account ?? ""}
            previewed={summary !== null}
            storing={storing}
            onPreview={(other) => read({ ...choice, account: other || undefined })}
            onImport={(shown) => store.mutate({ ...choice, account: shown })}
          />
          <ErrorNotice error={store.error} />
        </PaddedSection>
      )}
    </>
  );
}
