"use client";

import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useViewer } from "@/components/data/viewer-context";
import { Button } from "@/components/ui/button";
import { Section, SectionBody } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { DropZone } from "./drop-zone";
import { ImportTarget } from "./import-target";
import { Preview } from "./preview";
import { describeAnswers, QuestionForm } from "./question-form";
import { sendUpload, type Upload } from "./send-upload";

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
        <Section title="Destination">
          <SectionBody className="flex flex-col gap-3">
            <ImportTarget
              accounts={accounts}
              account={summary?.result.account ?? choice.account ?? ""}
              previewed={summary !== null}
              storing={storing}
              onPreview={(other) => read({ ...choice, account: other || undefined })}
              onImport={(shown) => store.mutate({ ...choice, account: shown })}
            />
            {store.error && <Notice tone="bad">{store.error.message}</Notice>}
          </SectionBody>
        </Section>
      )}
    </>
  );
}
