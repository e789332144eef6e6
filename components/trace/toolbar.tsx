"use client";

import { ChevronLeft, ChevronRight, Columns2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { PrintButton } from "@/components/ui/print-button";

function useCycleKeys(previous: string | null, next: string | null): void {
  const router = useRouter();
  useEffect(() => {
    function onKeyDown({ key, target, metaKey, ctrlKey, altKey }: KeyboardEvent): void {
      const typing = target instanceof Element && target.closest("input, textarea, select, [role=dialog]");
      if (typing || metaKey || ctrlKey || altKey) return;
      const id = { p: previous, n: next }[key];
      if (id) router.push(`/decisions/${id}`);
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [router, previous, next]);
}

interface CycleLinkProps {
  id: string | null;
  label: string;
  shortcut: string;
  children: ReactNode;
}

function CycleLink({ id, label, shortcut, children }: CycleLinkProps): ReactNode {
  const props = { size: "sm", "aria-label": label, title: `${label} of this account (${shortcut})`, children } as const;
  if (id === null) return <Button disabled {...props} />;
  return <LinkButton href={`/decisions/${id}`} aria-keyshortcuts={shortcut} {...props} />;
}

export function Toolbar({ id, previous, next }: { id: string; previous: string | null; next: string | null }): ReactNode {
  useCycleKeys(previous, next);
  return (
    <div className="flex flex-wrap items-center gap-1.5 print:hidden">
      <LinkButton variant="ghost" size="sm" href={`/decisions/compare?a=${id}`}>
        <Columns2 /> Compare
      </LinkButton>
      <PrintButton variant="ghost" />
      <CycleLink id={previous} label="Previous cycle" shortcut="P">
        <ChevronLeft /> Previous
      </CycleLink>
      <CycleLink id={next} label="Next cycle" shortcut="N">
        Next <ChevronRight />
      </CycleLink>
    </div>
  );
}
