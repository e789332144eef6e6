import { createLoader, createSerializer, parseAsString } from "nuqs/server";
import { decisionsHref } from "@/components/decisions/filter-params";
import type { WhyNot, WhyNotParams } from "@/lib/features/decisions/counts/why-not";

export const whyNotParams = {
  account: parseAsString,
  evidence: parseAsString,
  range: parseAsString,
  stage: parseAsString,
  outcome: parseAsString,
  page: parseAsString,
};
export const loadWhyNotParams = createLoader(whyNotParams);

const serialize = createSerializer(whyNotParams);
type Changes = Partial<Record<keyof typeof whyNotParams, string | null>>;

export const whyNotHref = (params: Changes): string => serialize("/why-not", params);

/** What every figure on the page is limited to. */
export type WhyNotScope = Pick<WhyNot, "evidence" | "from" | "to"> & Pick<WhyNotParams, "account" | "range">;

export function scopedHref({ account, evidence, from, to }: WhyNotScope, filter: Parameters<typeof decisionsHref>[0]): string {
  return decisionsHref({ account, evidence, from, to, ...filter });
}
