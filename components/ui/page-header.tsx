import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";

interface PageHeaderProps {
  title: string;
  parent?: { label: string; href: string };
  /** Controls, at the right. */
  children?: ReactNode;
}

export function PageHeader({ title, parent, children }: PageHeaderProps): ReactNode {
  return (
    <div className="flex min-h-12 flex-wrap items-center justify-between gap-2 border-b px-4 py-2 md:px-6">
      <div className="flex min-w-0 items-center gap-1.5">
        {parent && (
          <>
            <Link href={parent.href} className="rounded-sm text-muted hover:text-ink">
              {parent.label}
            </Link>
            <ChevronRight className="size-3.5 shrink-0 text-muted" />
          </>
        )}
        <h1 className="truncate font-semibold">{title}</h1>
      </div>
      {children && <div className="flex flex-wrap items-center gap-2">{children}</div>}
    </div>
  );
}

export function PageBody({ className, ...props }: ComponentProps<"div">): ReactNode {
  return <div className={clsx("mx-auto flex w-full max-w-[90rem] flex-col gap-4 p-4 md:p-6", className)} {...props} />;
}
