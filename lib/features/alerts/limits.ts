import type { Database } from "@/db/database";
import { countTotals, storedTotalsOf } from "@/db/groups";
import { loadMeterFacts } from "@/db/past-facts";
import { lastKnownWorld } from "@/lib/core/account/build-world";
import { type DecimalLike, type DecimalText, dec, text } from "@/lib/core/decimal";
import type { LimitNeared } from "@/lib/core/events/alerts";
import { newEvent } from "@/lib/core/events/events";
import { lossesOf } from "@/lib/core/groups/facts";
import { grossOf } from "@/lib/core/groups/totals";
import { METERS, RULES } from "@/lib/core/rules";
import { assetLimitOf } from "@/lib/core/rules/group-limits";
import { NEAR_FROM } from "@/lib/core/rules/loss-limits";
import type { LimitUse } from "@/lib/core/rules/rule";
import { POLICY_VERSION } from "@/lib/core/rules/types";
import type { AccountState } from "@/lib/core/state/account-state";
import type { GroupState } from "@/lib/core/state/group-state";
import type { IsoTime } from "@/lib/core/time";
import type { Alert } from "./alert";
import { METERS_OF_ONE_SYMBOL, symbolLimitUses } from "./symbol-limits";

/** Shares of a limit. An alert ends well below where it begins, so that a figure which hovers there makes only one. */
const EASED_BELOW = "0.7";
/** One order more or less can be a large share of a small count. */
const COUNT_EASED_BELOW = "0.5";

type Reading = Pick<LimitUse, "actual" | "limit"> & Pick<LimitNeared, "label" | "unit" | "currency">;

/** A figure that is not known neither raises an alert nor ends one. */
function alertOnLimit(name: string, reading: Reading, eventOf: (neared: LimitNeared) => Alert["event"]): Alert[] {
  const { actual, limit, unit } = reading;
  if (limit === null || dec(limit).eq(0)) return [];
  if (actual === null) return [{ name, event: null }];
  const reaches = (share: string): boolean => dec(actual).gte(dec(limit).times(share));
  if (!reaches(unit === "count" ? COUNT_EASED_BELOW : EASED_BELOW)) return [];
  return [{ name, event: reaches(NEAR_FROM) ? eventOf({ ...reading, actual, limit }) : null }];
}

/** By the figures that the overview shows, and by each symbol's own. */
export async function accountLimitAlerts(db: Database, state: AccountState, now: IsoTime): Promise<Alert[]> {
  const { id: account, currency } = state.config;
  const [world, mandate] = [lastKnownWorld(state, now), state.mandate.rules];
  const past = await loadMeterFacts(db, { account, mandate, world });
  const input = { world, mandate, policyVersion: POLICY_VERSION, past, equity: state.risk?.equity ?? null };
  const watch = (name: string, reading: Omit<Reading, "currency">): Alert[] =>
    alertOnLimit(`limit ${name}`, { ...reading, currency }, (neared) => newEvent("limit.neared", now, neared));
  const ofAccount = METERS.flatMap(({ name, label, unit, read }) => {
    const use = METERS_OF_ONE_SYMBOL.includes(name) ? null : read(input);
    return use ? watch(name, { label, unit: use.unit ?? unit, actual: use.actual, limit: use.limit }) : [];
  });
  return [...ofAccount, ...symbolLimitUses(input).flatMap(({ name, ...reading }) => watch(name, reading))];
}

/** By the members' ledgers and latest marks. Each side of an asset has the limit to itself. */
export async function groupLimitAlerts(db: Database, group: GroupState, now: IsoTime): Promise<Alert[]> {
  const { name, limits, currency } = group;
  const totals = (await storedTotalsOf(db, name)) ?? (await countTotals(db, group));
  const { dailyLoss, drawdown } = lossesOf(group, dec(totals.earned), now);
  const watch = (key: string, label: string, used: DecimalLike, limit: DecimalText | undefined): Alert[] =>
    alertOnLimit(`limit ${key}`, { label, unit: "money", actual: text(dec(used)), limit: limit ?? null, currency }, (neared) =>
      newEvent("group.neared", now, { ...neared, group: name }),
    );
  return [
    ...watch("grossExposure", RULES.gross_exposure.label, grossOf(totals), limits.maxGrossExposure),
    ...watch("dailyLoss", RULES.daily_loss.label, dailyLoss, limits.maxDailyLoss),
    ...watch("drawdown", RULES.drawdown.label, drawdown, limits.maxDrawdown),
    ...Object.entries(totals.assets).flatMap(([asset, { long, short }]) => [
      ...watch(`long ${asset}`, `Long exposure in ${asset}`, long, assetLimitOf(limits, asset)),
      ...watch(`short ${asset}`, `Short exposure in ${asset}`, short, assetLimitOf(limits, asset)),
    ]),
  ];
}
