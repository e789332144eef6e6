import type { SearchParams } from "nuqs/server";
import type { z } from "zod";
import type { ReportParams, TradesParams } from "@/lib/features/history/report/selection";

/** The search parameters that the schema knows, without the empty ones that a form sends. */
export const knownParams = (schema: z.ZodObject, search: SearchParams): SearchParams =>
  Object.fromEntries(Object.entries(search).filter(([name, value]) => value && Object.hasOwn(schema.shape, name)));

function withSearch(path: string, params: Omit<TradesParams, "account">): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export const reportHref = ({ account, ...params }: ReportParams): string => withSearch(`/history/${account}`, params);
export const tradesHref = ({ account, ...params }: TradesParams): string => withSearch(`/history/${account}/trades`, params);
