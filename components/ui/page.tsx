import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { SearchParams } from "nuqs/server";
import type { ComponentProps, ReactNode } from "react";
import { SkeletonRows } from "./states";

/** What Next passes to a page. `Segment` names the dynamic parts of its path. */
export interface RouteProps<Segment extends string = never> {
  params: Promise<Record<Segment, string>>;
  searchParams: Promise<SearchParams>;
}

export type LayoutRouteProps<Segment extends string> = Pick<RouteProps<Segment>, "params"> & { children: ReactNode };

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

/** A whole page whose header has no controls. */
export function Page({ children, ...header }: PageHeaderProps): ReactNode {
  return (
    <>
      <PageHeader {...header} />
      <PageBody>{children}</PageBody>
    </>
  );
}

export function BodyLoading({ rows = 12 }: { rows?: number }): ReactNode {
  return (
    <PageBody>
      <SkeletonRows rows={rows} />
    </PageBody>
  );
}

export function PageLoading(header: PageHeaderProps): ReactNode {
  return (
    <Page {...header}>
      <SkeletonRows rows={12} />
    </Page>
  );
}
