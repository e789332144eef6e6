import { createLoader, createSerializer, type inferParserType, parseAsString } from "nuqs/server";

/** The page's whole state, as it is kept in the URL. The query's own schema checks the values, and names any that are wrong. */
export const activityParams = {
  account: parseAsString,
  group: parseAsString,
  replays: parseAsString,
  kind: parseAsString,
  from: parseAsString,
  to: parseAsString,
  cursor: parseAsString,
};
export type ActivityParams = inferParserType<typeof activityParams>;

export const loadActivityParams = createLoader(activityParams);

const serialize = createSerializer(activityParams);
export const activityHref = (params: Partial<ActivityParams>): string => serialize("/activity", params);

/** The filters that are set. */
export const selectionOf = ({ cursor: _cursor, ...filters }: ActivityParams): Record<string, string> =>
  Object.fromEntries(Object.entries(filters).flatMap(([name, value]) => (value ? [[name, value]] : [])));
