import type { Viewer } from "@/components/data/viewer";
import { refusal } from "@/lib/core/errors";

/** The request's params, provided that it came from a page of the workspace that the browser has open. */
export function paramsFor({ workspace }: Viewer, request: Request): URLSearchParams {
  const search = new URL(request.url).searchParams;
  if (search.get("workspace") !== workspace.id) {
    throw refusal("request_conflict", "This page shows other data than your browser now has open. Reload it.");
  }
  return search;
}
