"use client";

import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { z } from "zod";
import { getJson } from "@/components/data/fetch-route";
import type { LIVE_QUERIES, LiveName } from "@/lib/doors/runtime/live-queries";
import type { QueryResult } from "@/lib/doors/runtime/queries";
import { useViewer } from "./viewer-context";

interface LiveOptions<Result> {
  /** How often to read again while the tab is visible. Left out, it reads once. */
  everyMs?: number;
  /** What the server rendered the page with. */
  initialData?: Result;
  enabled?: boolean;
}

/** A query of lib/doors/runtime/live-queries.ts, read from the browser. */
export function useLive<Name extends LiveName>(
  name: Name,
  params: z.input<(typeof LIVE_QUERIES)[Name]>,
  { everyMs, initialData, enabled }: LiveOptions<QueryResult<Name>> = {},
): UseQueryResult<QueryResult<Name>> {
  const { workspace } = useViewer();
  const search = { workspace, params: JSON.stringify(params) };
  return useQuery({
    queryKey: [name, search],
    queryFn: ({ signal }) => getJson<QueryResult<Name>>(`/live/${name}`, search, signal),
    networkMode: "always",
    refetchInterval: everyMs ?? false,
    refetchOnWindowFocus: everyMs !== undefined,
    staleTime: everyMs ?? 60_000,
    placeholderData: keepPreviousData,
    initialData,
    enabled,
  });
}
