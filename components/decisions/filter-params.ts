import { createLoader, createSerializer, type inferParserType, parseAsArrayOf, parseAsBoolean, parseAsString } from "nuqs/server";

/** Which decisions are listed. The query's own schema checks the values, and names any that are wrong. */
const selectionParams = {
  q: parseAsString,
  account: parseAsString,
  verdict: parseAsString,
  code: parseAsString,
  flag: parseAsString,
  evidence: parseAsString,
  agent: parseAsString,
  model: parseAsString,
  mandateVersion: parseAsString,
  strategy: parseAsString,
  symbol: parseAsString,
  from: parseAsString,
  to: parseAsString,
};

/** The list's whole state, as it is kept in the URL. */
export const filterParams = {
  ...selectionParams,
  cursor: parseAsString,
  columns: parseAsArrayOf(parseAsString),
  live: parseAsBoolean,
};
export type FilterParams = inferParserType<typeof filterParams>;

/** The filters that are set. */
export function selectionOf(params: FilterParams): Record<string, string> {
  const given = Object.entries(params).filter(([key, value]) => key in selectionParams && value);
  return Object.fromEntries(given) as Record<string, string>;
}

export const loadFilterParams = createLoader(filterParams);

export const searchOf = createSerializer(filterParams);
export const decisionsHref = (params: Partial<FilterParams>): string => searchOf("/decisions", params);

const flagParams = { account: parseAsString, evidence: parseAsString };
export const loadFlagParams = createLoader(flagParams);

const serialize = createSerializer(flagParams);
export const flagRatesHref = (params: Partial<inferParserType<typeof flagParams>>): string =>
  serialize("/decisions/flags", params);
