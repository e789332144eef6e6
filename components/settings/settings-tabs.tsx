"use client";

import clsx from "clsx";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";

export function SettingsTabs({ tabs }: { tabs: { href: string; label: string }[] }): ReactNode {
  const path = usePathname();
  return (
    <nav aria-label="Settings" className="flex gap-5 border-b px-4 md:px-6">
      {tabs.map(({ href, label }) => (
        <Link
          key={href}
          href={href}
          aria-current={path === href ? "page" : undefined}
          className={clsx(
            "-mb-px flex h-10 items-center border-b-2 font-medium",
            path === href ? "border-ink" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
