"use client";

import { createContext, type ReactNode, use } from "react";
import type { Actor } from "@/lib/core/actor";

interface ViewerInfo {
  /** For hiding what the role cannot do. The server checks again. */
  actor: Actor;
  workspace: string;
}

const ViewerContext = createContext<ViewerInfo | null>(null);

export function ViewerProvider({ children, ...viewer }: ViewerInfo & { children: ReactNode }): ReactNode {
  return <ViewerContext value={viewer}>{children}</ViewerContext>;
}

export function useViewer(): ViewerInfo {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("useViewer works only inside the console's layout.");
  return viewer;
}
