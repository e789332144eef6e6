"use client";

import { useMutation } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";

/** Fetched rather than linked, so that a refusal is shown here and not saved as the file. */
async function download(id: string): Promise<void> {
  const response = await fetch(`/decisions/${encodeURIComponent(id)}/fixture`);
  if (!response.ok) {
    const body: { error?: { message: string } } | null = await response.json().catch(() => null);
    throw new Error(body?.error?.message ?? `No fixture was saved: the server answered ${response.status}.`);
  }
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: "fixture.yaml" }).click();
  URL.revokeObjectURL(href);
}

/** For a wrapping row of buttons: a refusal takes a line of its own below them. */
export function SaveFixture({ id }: { id: string }): ReactNode {
  const { mutate, isPending, error, variables } = useMutation({ mutationFn: download });
  return (
    <>
      <Button
        variant="ghost"
        size="sm"
        className="print:hidden"
        title="A scenario file with invented names and amounts, which gives the same verdict"
        disabled={isPending}
        onClick={() => mutate(id)}
      >
        <FlaskConical /> {isPending ? "Checking the fixture…" : "Save as fixture"}
      </Button>
      {error && variables === id && (
        <Notice tone="bad" className="order-last basis-full">
          {error.message}
        </Notice>
      )}
    </>
  );
}
