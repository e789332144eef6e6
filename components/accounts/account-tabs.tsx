"use client";

import clsx from "clsx";
import Link from "next/link";
import { useSelectedLayoutSegment } from "next/navigation";
import type { ReactNode } from "react";

export function AccountTabs({ account }: { account: string }): ReactNode {
  const onMandate = useSelectedLayoutSegment() === "mandate";
  const tabs = [
    { label: "Summary", href: `/accounts/${account}`, current: !onMandate },
    { label: "Mandate", href: `/accounts/${account}/mandate`, current: onMandate },
  ];
  return (
    <nav aria-label="Account" className="flex gap-5 border-b px-4 md:px-6">
      {tabs.map(({ label, href, current }) => (
        <Link
          key={href}
          href={href}
          aria-current={current ? "page" : undefined}
          className={clsx(
            "-mb-px border-b-2 py-2 font-medium",
            current ? "border-ink" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
