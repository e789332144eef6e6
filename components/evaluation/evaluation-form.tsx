"use client";

import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import type { FormEvent, ReactNode } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { AgentFields, SourceFields } from "./form-fields";
import { readOptions } from "./read-options";

export function EvaluationForm({ decision }: { decision?: string }): ReactNode {
  const router = useRouter();
  const start = useAction("startEvaluation", { refresh: false });
  const { mutate, isPending, error } = useMutation({
    networkMode: "always",
    mutationFn: async (form: FormData) => start.mutateAsync(await readOptions(form)),
    onSuccess: (run) => router.push(`/memory/evaluation?${new URLSearchParams({ ...(decision && { decision }), run })}`),
  });

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    mutate(new FormData(event.currentTarget));
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-3 p-3">
      <div className="grid grid-cols-2 items-start gap-3 lg:grid-cols-6">
        <SourceFields decision={decision} />
        <AgentFields />
      </div>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <Button type="submit" variant="primary" className="self-start" disabled={isPending} aria-busy={isPending}>
        <Play />
        Run evaluation
      </Button>
    </form>
  );
}
