import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";

interface Choice {
  label: string;
  href: string;
  chosen: boolean;
}

/** A segmented control whose state is the URL. */
export function ChoiceLinks({ label, choices }: { label: string; choices: Choice[] }): ReactNode {
  return (
    <nav aria-label={label} className="flex flex-wrap gap-0.5 rounded-md border bg-panel p-0.5">
      {choices.map(({ label: name, href, chosen }) => (
        <Link
          key={name}
          href={href}
          scroll={false}
          aria-current={chosen ? "true" : undefined}
          className={clsx(
            "flex h-6 items-center rounded-sm px-2 font-medium text-xs",
            chosen ? "bg-raised shadow-xs ring-1 ring-line-strong" : "text-muted hover:text-ink",
          )}
        >
          {name}
        </Link>
      ))}
    </nav>
  );
}
