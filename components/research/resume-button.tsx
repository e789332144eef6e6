"use client";

import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/components/data/use-action";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";

export function ResumeButton({ id }: { id: string }): ReactNode {
  const { mutate, isPending, error } = useAction("resumeResearchRun");
  return (
    <>
      <Button className="self-start" disabled={isPending} aria-busy={isPending} onClick={() => mutate({ id })}>
        <Play />
        Resume
      </Button>
      <ErrorNotice error={error} />
    </>
  );
}
