import type { ReportParams, TradesParams } from "@/lib/features/history/report/params";

function withSearch(path: string, params: Omit<TradesParams, "account">): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export const reportHref = ({ account, ...params }: ReportParams): string => withSearch(`/history/${account}`, params);
export const tradesHref = ({ account, ...params }: TradesParams): string => withSearch(`/history/${account}/trades`, params);
