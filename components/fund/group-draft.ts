import type { Change } from "@/components/mandates/version-parts";
import { formatDecimal } from "@/components/ui/format";
import { problemsOf } from "@/lib/core/errors";
import { sameJson } from "@/lib/core/json-patch";
import { distinctSorted, keysOfEither, recordOf } from "@/lib/core/records";
import { type GroupLimits, groupLimitsSchema } from "@/lib/core/rules/group-limits";
import type { GroupTerms } from "@/lib/features/fund/read-group";

export const FIELD_LABELS = {
  maxGrossExposure: "Gross exposure",
  maxDailyLoss: "Daily loss",
  maxDrawdown: "Drawdown",
  timezone: "Time zone",
  par: "Currencies at par",
} as const;
export type FieldKey = keyof typeof FIELD_LABELS;
export const FIELD_KEYS = Object.keys(FIELD_LABELS) as FieldKey[];

export interface AssetDraft {
  /** Tells the rows apart while their names are typed. */
  id: number;
  asset: string;
  limit: string;
  symbols: string;
}

/** The form, as it was typed. */
export interface GroupDraft {
  accounts: string[];
  fields: Record<FieldKey, string>;
  assets: AssetDraft[];
}

export interface GroupDraftReading {
  /** Null while there is a problem. */
  terms: GroupTerms | null;
  problems: { place: FieldKey | "assets"; message: string }[];
}

export const NO_TERMS: GroupTerms = { accounts: [], limits: groupLimitsSchema.parse({}) };

const textOf = (value: string | string[] | undefined): string => [value ?? []].flat().join(", ");
const listIn = (text: string): string[] => text.split(",").flatMap((item) => item.trim() || []);
const assetsNamedIn = ({ maxAssetExposure = {}, assets = {} }: GroupLimits): string[] => keysOfEither(maxAssetExposure, assets);

export function draftOf({ accounts, limits }: GroupTerms): GroupDraft {
  return {
    accounts,
    fields: recordOf(FIELD_KEYS, (key) => textOf(limits[key as FieldKey])) as GroupDraft["fields"],
    assets: assetsNamedIn(limits).map((asset, id) => ({
      id,
      asset,
      limit: textOf(limits.maxAssetExposure?.[asset]),
      symbols: textOf(limits.assets?.[asset]),
    })),
  };
}

function problemOfRow({ asset, limit, symbols }: AssetDraft, index: number, rows: AssetDraft[]): string | null {
  if (!asset) return "Give each asset its name.";
  if (asset in Object.prototype) return `${asset} is not a usable name.`;
  if (!limit && listIn(symbols).length === 0) return `${asset}: give it a limit or its symbols, or remove it.`;
  return rows.findIndex((row) => row.asset === asset) < index ? `${asset} is listed twice.` : null;
}

export function readDraft({ accounts, fields, assets }: GroupDraft): GroupDraftReading {
  const rows = assets
    .map((row) => ({ ...row, asset: row.asset.trim(), limit: row.limit.trim() }))
    .filter(({ asset, limit, symbols }) => asset || limit || symbols.trim());
  const rowProblems = rows.flatMap((row, index) => problemOfRow(row, index, rows) ?? []);
  const entries = {
    maxAssetExposure: rows.flatMap(({ asset, limit }) => (limit ? [[asset, limit]] : [])),
    assets: rows.flatMap(({ asset, symbols }) => (listIn(symbols).length > 0 ? [[asset, listIn(symbols)]] : [])),
  };
  const { data: limits, error } = groupLimitsSchema.safeParse({
    ...recordOf(FIELD_KEYS, (key) => {
      const text = fields[key as FieldKey].trim();
      return text ? (key === "par" ? listIn(text) : text) : undefined;
    }),
    ...recordOf(Object.keys(entries), (key) => {
      const given = entries[key as keyof typeof entries];
      return given.length > 0 && rowProblems.length === 0 ? Object.fromEntries(given) : undefined;
    }),
  });
  const problems: GroupDraftReading["problems"] = [
    ...rowProblems.map((message) => ({ place: "assets" as const, message })),
    ...(error ? problemsOf(error) : []).map(({ path: [key, asset], message }) => {
      const field = FIELD_KEYS.find((each) => each === key);
      const subject = field ? FIELD_LABELS[field] : String(asset ?? "Assets");
      return { place: field ?? ("assets" as const), message: `${subject}: ${message}` };
    }),
  ];
  return { terms: limits && problems.length === 0 ? { accounts: distinctSorted(accounts), limits } : null, problems };
}

const MEMBERS_NAMED = 20;

function lacking(accounts: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return accounts.filter((id) => !known.has(id));
}

function named(ids: readonly string[]): string {
  const others = ids.length - MEMBERS_NAMED;
  return ids.slice(0, MEMBERS_NAMED).join(", ") + (others > 0 ? ` and ${others} more` : "");
}

export function changesBetween(before: GroupTerms, after: GroupTerms, currency: string): Change[] {
  const money = (amount: string | undefined): string =>
    amount === undefined ? "" : `${formatDecimal(amount)} ${currency}`.trim();
  const change = (label: string, describe: (limits: GroupLimits) => string): Change => ({
    label,
    removed: describe(before.limits),
    added: describe(after.limits),
  });
  return [
    {
      label: "Members",
      removed: named(lacking(before.accounts, after.accounts)),
      added: named(lacking(after.accounts, before.accounts)),
    },
    ...FIELD_KEYS.map((key) =>
      change(FIELD_LABELS[key], (limits) => (key === "par" || key === "timezone" ? textOf(limits[key]) : money(limits[key]))),
    ),
    ...distinctSorted([before, after].flatMap(({ limits }) => assetsNamedIn(limits))).flatMap((asset) => [
      change(`Exposure in ${asset}`, (limits) => money(limits.maxAssetExposure?.[asset])),
      change(`Symbols of ${asset}`, (limits) => textOf(limits.assets?.[asset])),
    ]),
  ].filter(({ label, removed, added }) => (label === "Members" ? removed || added : removed !== added));
}

/** Makes the change from `before` to `after` in a third draft, and leaves the rest of that one alone. */
export function withChange(onto: GroupTerms, before: GroupTerms, after: GroupTerms): GroupDraft {
  const [draft, from, to] = [draftOf(onto), draftOf(before), draftOf(after)];
  const pick = <Value>(own: Value, old: Value, changed: Value): Value => (sameJson(old, changed) ? own : changed);
  const cellOf = (asset: string, key: "limit" | "symbols"): string => {
    const cellIn = ({ assets }: GroupDraft): string => assets.find((row) => row.asset === asset)?.[key] ?? "";
    return pick(cellIn(draft), cellIn(from), cellIn(to));
  };
  return {
    accounts: distinctSorted([
      ...lacking(onto.accounts, lacking(before.accounts, after.accounts)),
      ...lacking(after.accounts, before.accounts),
    ]),
    fields: Object.fromEntries(
      FIELD_KEYS.map((key) => [key, pick(draft.fields[key], from.fields[key], to.fields[key])]),
    ) as GroupDraft["fields"],
    assets: distinctSorted([...draft.assets, ...to.assets].map(({ asset }) => asset))
      .map((asset, id) => ({ id, asset, limit: cellOf(asset, "limit"), symbols: cellOf(asset, "symbols") }))
      .filter(({ limit, symbols }) => limit || symbols),
  };
}
