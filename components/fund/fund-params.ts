import {
  createLoader,
  createSerializer,
  type inferParserType,
  parseAsInteger,
  parseAsString,
  parseAsStringLiteral,
  type SearchParams,
} from "nuqs/server";
import { EVIDENCE_LEVELS } from "@/lib/core/names";
import { CURVE_RANGES, MAX_ASSET_LENGTH } from "@/lib/features/fund/params";

const parsers = {
  evidence: parseAsStringLiteral(EVIDENCE_LEVELS),
  currency: parseAsString,
  range: parseAsStringLiteral(CURVE_RANGES).withDefault("7d"),
  asset: parseAsString,
  groupPage: parseAsInteger.withDefault(1),
  assetPage: parseAsInteger.withDefault(1),
  accountPage: parseAsInteger.withDefault(1),
};

/** The state of the Fund page, or of a group's. */
export type FundAddress = inferParserType<typeof parsers> & { path: string };

const load = createLoader(parsers);
const serialize = createSerializer(parsers);

export async function loadFundAddress(path: string, search: Promise<SearchParams>): Promise<FundAddress> {
  const params = await load(search);
  return { ...params, path, asset: params.asset?.slice(0, MAX_ASSET_LENGTH) || null };
}

export const fundHref = ({ path, ...params }: Partial<FundAddress> & { path: string }): string => serialize(path, params);

export const groupHref = (name: string): string => `/fund/${name}`;
