import type { Database, Reader } from "@/db/database";
import { requireGroup, seesWhole } from "@/db/groups";
import type { Actor } from "@/lib/core/actor";
import { type DecimalText, text } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { grossOf } from "@/lib/core/groups/totals";
import { groupBy } from "@/lib/core/records";
import { assetLimitOf, assetOf, type GroupLimits } from "@/lib/core/rules/group-limits";
import { allowedLoss, lossTermsOf } from "@/lib/core/rules/loss-limits";
import { type IsoTime, iso } from "@/lib/core/time";
import type { SidedValue } from "@/lib/core/world/figures";
import type { Exposure } from "@/lib/core/world/world";
import { countDoubts, type Doubts, exposureIn, type Holdings, holdingsLoader } from "./holdings";
import { type Paged, pageOf } from "./paging";
import type { BreakdownParams, FundScope } from "./params";
import { listTradingAccounts } from "./read-fund";

const ASSETS_PER_PAGE = 10;
const ACCOUNTS_PER_PAGE = 20;

export interface AssetRow extends Exposure {
  asset: string;
  /** A group's, for each side. */
  limit: DecimalText | null;
  holders: number;
  /** How many of them have no current price for it. */
  unpriced: number;
}

/** With an asset asked for, `long` and `short` are of that asset alone. The limits are those of the account's own mandate. */
export interface AccountRow extends Exposure, Pick<Holdings, "equity" | "dayResult"> {
  account: string;
  currency: string;
  dailyLossLimit: DecimalText | null;
  gross: DecimalText;
  grossLimit: DecimalText | null;
  doubts: Doubts;
}

/** Both lists have the largest exposure first, but an asset that has a limit comes before any that has none. */
export interface Breakdown {
  assets: Paged<AssetRow>;
  accounts: Paged<AccountRow>;
  /** An account that has not been read may have bought any asset since. */
  unread: number;
}

async function membersOf(db: Reader, actor: Actor, scope: FundScope): Promise<{ ids: string[]; limits: GroupLimits | null }> {
  if ("group" in scope) {
    const found = await requireGroup(db, actor, "read", scope.group);
    if (!seesWhole(actor, found))
      throw refusal("forbidden", "group: only someone who has every one of its accounts may see this.");
    return { ids: found.members, limits: found.group.limits };
  }
  const all = await listTradingAccounts(db, actor);
  const inScope = all.filter(({ evidence, currency }) => evidence === scope.evidence && currency === scope.currency);
  return { ids: inScope.map(({ id }) => id), limits: null };
}

function largestFirst<Row extends Exposure>(rows: Row[]): Row[] {
  const sized = rows.map((row) => ({ row, gross: grossOf(row) }));
  return sized.sort((a, b) => b.gross.cmp(a.gross)).map(({ row }) => row);
}

/** An asset that has a limit is listed even while nobody holds it. */
function assetRows(members: readonly Holdings[], limits: GroupLimits | null): AssetRow[] {
  const held = members.flatMap((holder) => holder.values.map((value) => ({ ...value, holder })));
  const byAsset = groupBy(held, ({ symbol }) => assetOf(limits ?? {}, symbol));
  return [...new Set([...byAsset.keys(), ...Object.keys(limits?.maxAssetExposure ?? {})])].sort().map((asset) => {
    const values = byAsset.get(asset) ?? [];
    const unpriced = values.filter(({ symbol, holder }) => holder.doubts.unpriced.includes(symbol));
    return {
      asset,
      ...exposureIn(values),
      limit: (limits && assetLimitOf(limits, asset)) ?? null,
      holders: new Set(values.map(({ holder }) => holder)).size,
      unpriced: new Set(unpriced.map(({ holder }) => holder)).size,
    };
  });
}

function accountRow({ state, values, equity, dayResult, doubts }: Holdings, shown: SidedValue[], now: IsoTime): AccountRow {
  const { config, mandate, risk } = state;
  const dayStart = risk && (now < risk.dayEndsAt ? risk.dayStartEquity : risk.equity);
  const dailyLossLimit = allowedLoss(lossTermsOf(mandate.rules, "daily_loss"), dayStart);
  return {
    account: config.id,
    currency: config.currency,
    equity,
    dayResult,
    dailyLossLimit: dailyLossLimit && text(dailyLossLimit),
    ...exposureIn(shown),
    gross: text(grossOf(exposureIn(values))),
    grossLimit: mandate.rules.maxGrossExposure ?? null,
    doubts,
  };
}

/** Long and short exposure by asset and by account. */
export function readBreakdown(
  db: Database,
  actor: Actor,
  params: BreakdownParams,
  now: IsoTime = iso(Date.now()),
): Promise<Breakdown> {
  return db.readConsistently(async (reader) => {
    const { ids, limits } = await membersOf(reader, actor, params.scope);
    const members = await (await holdingsLoader(reader, now))(ids);
    const accounts = members.flatMap((holdings) => {
      const shown = holdings.values.filter(
        ({ symbol }) => params.asset === null || assetOf(limits ?? {}, symbol) === params.asset,
      );
      return params.asset !== null && shown.length === 0 ? [] : accountRow(holdings, shown, now);
    });
    const assets = largestFirst(assetRows(members, limits)).sort((a, b) => Number(a.limit === null) - Number(b.limit === null));
    return {
      assets: pageOf(assets, params.assetPage, ASSETS_PER_PAGE),
      accounts: pageOf(largestFirst(accounts), params.accountPage, ACCOUNTS_PER_PAGE),
      unread: countDoubts(members).unread,
    };
  });
}
