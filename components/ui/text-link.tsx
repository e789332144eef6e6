import clsx from "clsx";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** It is never prefetched, because a list holds many links and each leads to a page that runs queries. */
export function TextLink({ className, ...props }: ComponentProps<typeof Link>): ReactNode {
  return <Link prefetch={false} className={clsx("link", className)} {...props} />;
}
