import Link from "next/link";
import type { ReactNode } from "react";

/** For a section's heading. Pages count from 1. */
export function PageLinks({ page, pages, hrefOf }: { page: number; pages: number; hrefOf(page: number): string }): ReactNode {
  if (pages <= 1) return null;
  const linkTo = (to: number, label: string): ReactNode =>
    to >= 1 &&
    to <= pages && (
      <Link href={hrefOf(to)} scroll={false} className="link">
        {label}
      </Link>
    );
  return (
    <>
      {linkTo(page - 1, "Previous")}{" "}
      <span>
        Page {page} of {pages}
      </span>{" "}
      {linkTo(page + 1, "Next")}
    </>
  );
}
