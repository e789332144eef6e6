import { createLoader, createSerializer, type inferParserType, parseAsString } from "nuqs/server";

/** The list's state, as it is kept in the URL. The query's own schema checks the values, and names any that are wrong. */
export const filterParams = {
  q: parseAsString,
  account: parseAsString,
  verdict: parseAsString,
  code: parseAsString,
  evidence: parseAsString,
  agent: parseAsString,
  strategy: parseAsString,
  symbol: parseAsString,
  from: parseAsString,
  to: parseAsString,
  cursor: parseAsString,
};
export type FilterParams = inferParserType<typeof filterParams>;

export const loadFilterParams = createLoader(filterParams);

const serialize = createSerializer(filterParams);
export const decisionsHref = (params: Partial<FilterParams>): string => serialize("/decisions", params);
