import Link from "next/link";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";

export function LinkButton({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Button asChild>
      <Link href={href} prefetch={false}>
        {children}
      </Link>
    </Button>
  );
}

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
