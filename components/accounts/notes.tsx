import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";

/** In place of a section's table, when it would have no rows. */
export function Nothing({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-3 py-4 text-muted">{children}</p>;
}

export function OutOfDate({ error }: { error: Error | null }): ReactNode {
  return error && <Notice tone="bad">This could not be refreshed, and may be out of date: {error.message}</Notice>;
}
