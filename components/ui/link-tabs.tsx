"use client";

import clsx from "clsx";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";

interface LinkTabsProps {
  label: string;
  tabs: { href: string; label: string }[];
  /** False where a tab's page is costly to make. */
  prefetch?: false;
}

/** Tabs that are pages of their own. */
export function LinkTabs({ label, tabs, prefetch }: LinkTabsProps): ReactNode {
  const path = usePathname();
  return (
    <nav aria-label={label} className="flex gap-5 border-b px-4 md:px-6">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          prefetch={prefetch}
          aria-current={path === tab.href ? "page" : undefined}
          className={clsx(
            "-mb-px flex h-10 items-center border-b-2 font-medium",
            path === tab.href ? "border-ink" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
