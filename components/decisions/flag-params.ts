import { createLoader, createSerializer, type inferParserType, parseAsString } from "nuqs/server";

const flagParams = { account: parseAsString, evidence: parseAsString };
export const loadFlagParams = createLoader(flagParams);

const serialize = createSerializer(flagParams);
export const flagRatesHref = (params: Partial<inferParserType<typeof flagParams>>): string =>
  serialize("/decisions/flags", params);
