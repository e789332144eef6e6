import { expect, test } from "vitest";
import { type GroupLimitsInput, groupLimitsSchema } from "@/lib/core/rules/group-limits";
import type { GroupTerms } from "@/lib/features/fund/read-group";
import { changesBetween, draftOf, readDraft, withChange } from "./group-draft";

const termsOf = (accounts: string[], limits: GroupLimitsInput): GroupTerms => ({
  accounts,
  limits: groupLimitsSchema.parse(limits),
});
const BASE = termsOf(["a", "b"], {
  maxDrawdown: 0,
  maxAssetExposure: { BTC: 10 },
  assets: { ETH: ["ETH/USD", "XETH"] },
  par: ["USD", "USDC"],
});

test("the form gives back the terms that it was made from", () => {
  expect(readDraft(draftOf(BASE))).toEqual({ terms: BASE, problems: [] });
  expect(changesBetween(BASE, BASE, "USD")).toEqual([]);
});

test("a bad amount, and an asset that is listed twice, are named and leave nothing to save", () => {
  const draft = draftOf(BASE);
  const twice = { id: 9, asset: "BTC", limit: "99", symbols: "" };
  const { terms, problems } = readDraft({
    ...draft,
    fields: { ...draft.fields, maxDailyLoss: "-1" },
    assets: [...draft.assets, twice],
  });
  expect([terms, problems.map(({ message }) => message)]).toEqual([
    null,
    ["BTC is listed twice.", "Daily loss: must not be negative"],
  ]);
});

test("a draft carried onto a colleague's version keeps both people's changes", () => {
  const mine = termsOf(["a", "b", "c"], { ...BASE.limits, maxAssetExposure: { BTC: 5 } });
  const theirs = termsOf(["a"], { ...BASE.limits, maxDrawdown: 7, maxAssetExposure: { BTC: 10, SOL: 3 } });
  const merged = readDraft(withChange(theirs, BASE, mine)).terms;
  expect(merged && changesBetween(theirs, merged, "USD")).toEqual([
    { label: "Members", removed: "", added: "c" },
    { label: "Exposure in BTC", removed: "10 USD", added: "5 USD" },
  ]);
});
