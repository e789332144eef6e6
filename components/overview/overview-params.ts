import { createLoader, createSerializer, parseAsInteger, parseAsStringLiteral } from "nuqs/server";
import { EVIDENCE_LEVELS } from "@/lib/core/names";
import { type OverviewParams, RANGES } from "@/lib/features/overview/params";

const parsers = {
  range: parseAsStringLiteral(RANGES).withDefault("7d"),
  evidence: parseAsStringLiteral(EVIDENCE_LEVELS),
  page: parseAsInteger.withDefault(1),
};

export const loadOverviewParams = createLoader(parsers);

const serialize = createSerializer(parsers);
export const overviewHref = (params: OverviewParams): string => serialize("/", params);
