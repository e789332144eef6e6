"use client";

import { useMutation } from "@tanstack/react-query";
import { LoaderCircle, Play } from "lucide-react";
import { useRouter } from "next/navigation";
import type { FormEvent, ReactNode } from "react";
import { useViewer } from "@/components/data/viewer-context";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { EvolutionFields, ReplayFields, ValidationFields } from "./form-fields";
import { type FormKind, startRun } from "./start-run";

export function StartForm({ kind, accounts }: { kind: FormKind; accounts: string[] }): ReactNode {
  const router = useRouter();
  const { workspace } = useViewer();
  const { mutate, isPending, error } = useMutation({
    networkMode: "always",
    mutationFn: (form: FormData) => startRun(workspace, kind, form),
    onSuccess: (id) => router.push(`/research/${id}`),
  });

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    mutate(new FormData(event.currentTarget));
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-3 p-3">
      <div className="grid grid-cols-2 items-start gap-3 lg:grid-cols-6">
        {kind === "evolution" && <EvolutionFields />}
        {kind === "validation" && <ValidationFields accounts={accounts} />}
        {kind === "replay" && <ReplayFields />}
      </div>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <Button type="submit" variant="primary" className="self-start" disabled={isPending} aria-busy={isPending}>
        {isPending ? <LoaderCircle className="motion-safe:animate-spin" /> : <Play />}
        Start {kind}
      </Button>
    </form>
  );
}
