import type { ReactNode } from "react";
import { LinkButton } from "@/components/ui/button";

interface PagerProps {
  before: number | undefined;
  older: number | null;
  hrefOf(before?: string): string;
}

export function Pager({ before, older, hrefOf }: PagerProps): ReactNode {
  if (!before && !older) return null;
  return (
    <nav aria-label="Pages" className="flex justify-end gap-2 border-t p-2">
      {before && <LinkButton href={hrefOf()}>Newest</LinkButton>}
      {older && <LinkButton href={hrefOf(String(older))}>Older</LinkButton>}
    </nav>
  );
}
