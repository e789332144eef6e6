"use client";

import clsx from "clsx";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";

const TABS = [
  { label: "Loss report", path: "" },
  { label: "Trades", path: "/trades" },
  { label: "Reflections", path: "/reflections" },
];

export function HistoryTabs({ account }: { account: string }): ReactNode {
  const here = usePathname();
  return (
    <nav aria-label="History of the account" className="flex gap-5 border-b px-4 md:px-6">
      {TABS.map(({ label, path }) => {
        const href = `/history/${account}${path}`;
        return (
          <Link
            key={href}
            href={href}
            prefetch={false}
            aria-current={here === href ? "page" : undefined}
            className={clsx(
              "-mb-px border-b-2 py-2 font-medium",
              here === href ? "border-ink" : "border-transparent text-muted hover:text-ink",
            )}
          >
            {label}
          </Link>
        );
      })}
    </nav>
  );
}
