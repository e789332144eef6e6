import { createLoader, createSerializer, parseAsString, type SearchParams } from "nuqs/server";

export const memoryParams = {
  q: parseAsString,
  account: parseAsString,
  kind: parseAsString,
  state: parseAsString,
  asOf: parseAsString,
  before: parseAsString,
};

const load = createLoader(memoryParams);
const serialize = createSerializer(memoryParams);
type Given = Partial<Record<keyof typeof memoryParams, string>>;

export const givenParams = (search: SearchParams): Given =>
  Object.fromEntries(Object.entries(load(search)).filter(([, value]) => value));

export const memoryHref = (params: Given): string => serialize("/memory", params);
export const itemHref = (seq: number, params: Pick<Given, "asOf" | "before"> = {}): string => serialize(`/memory/${seq}`, params);
