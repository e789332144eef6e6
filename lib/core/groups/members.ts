import { symbolsInPlay } from "../account/build-world";
import { dec } from "../decimal";
import { refusal } from "../errors";
import { distinctSorted } from "../records";
import { assetOf, type GroupLimits } from "../rules/group-limits";
import type { AccountState } from "../state/account-state";

export const MAX_MEMBERS = 2000;
export const MAX_GROUPS_PER_ACCOUNT = 20;

/** Refuses accounts whose figures cannot be added together. Gives the currency of the sums, or null if there is no member. */
export function checkMembers(members: readonly AccountState[], { par = [] }: GroupLimits): string | null {
  const configs = members.map(({ config }) => config);
  const refuse = (why: string): Error => refusal("invalid_input", `accounts: ${why}.`);
  const replay = configs.find(({ evidence }) => evidence === "replay");
  if (replay) throw refuse(`${replay.id} is a record of the past, which cannot be in a group`);
  const [live, other] = [true, false].map((isLive) => configs.find(({ evidence }) => (evidence === "live") === isLive));
  if (live && other) throw refuse(`${live.id} is live and ${other.id} is ${other.evidence}. Live and other accounts never mix`);

  const currencies = distinctSorted(configs.map(({ currency }) => currency));
  if (currencies.length <= 1) return currencies[0] ?? null;
  const stray = configs.find(({ currency }) => !par.includes(currency));
  if (!stray) return par.find((currency) => currencies.includes(currency)) ?? null;
  const unlike = configs.find(({ currency }) => currency !== stray.currency);
  throw refuse(
    `${stray.id} is kept in ${stray.currency} and ${unlike?.id} in ${unlike?.currency}. To count currencies one for one, list them all in par`,
  );
}

/** Limits that can never fire. */
export function groupWarnings(members: readonly AccountState[], limits: GroupLimits): string[] {
  const { maxAssetExposure = {}, assets = {}, maxDailyLoss, maxDrawdown } = limits;
  const symbols = distinctSorted(members.flatMap((state) => [...state.mandate.rules.symbols, ...symbolsInPlay(state)]));
  const matched = new Set(symbols.map((symbol) => assetOf(limits, symbol)));
  const unmatched = distinctSorted([...Object.keys(maxAssetExposure), ...Object.keys(assets)]).filter(
    (asset) => !matched.has(asset),
  );
  return [
    ...unmatched.map(
      (asset) => `The asset ${asset} matches no member's symbol, so nothing counts toward it. List its symbols in assets.`,
    ),
    ...(maxDailyLoss !== undefined && maxDrawdown !== undefined && dec(maxDailyLoss).gt(maxDrawdown)
      ? ["maxDailyLoss is above maxDrawdown, which always latches first."]
      : []),
  ];
}
