"use client";

import { useViewer } from "@/components/data/viewer-context";

/** Gives a function that reads one of the Audit page's routes, for the workspace that this page shows. */
export function useRoute<Result>(path: string, params: Record<string, string> = {}): () => Promise<Result> {
  const search = new URLSearchParams({ workspace: useViewer().workspace, ...params });
  return async () => {
    const response = await fetch(`${path}?${search}`);
    const body = await response.json();
    if (!response.ok) throw new Error(body.error.message);
    return body;
  };
}
