import { type Decimal, type DecimalText, dec, max, ZERO } from "@/lib/core/decimal";
import { type ReasonCode, RULES } from "@/lib/core/rules";
import { allowedLoss, type LossCode, limitsLoss, lossTermsOf } from "@/lib/core/rules/loss-limits";
import type { Risk } from "@/lib/core/state/account-state";
import type { IsoTime } from "@/lib/core/time";
import type { Unit } from "@/lib/core/verdict";
import type { Exposure } from "@/lib/core/world/world";
import type { Version } from "./versions";

// The limits whose past use the log can tell, and how each is measured.

/** What a stored reading holds. One of format 1 has only `risk`. */
export interface Figures {
  risk: Risk;
  exposure?: Exposure;
  assets?: Record<string, Exposure>;
}

export interface Use {
  used: Decimal;
  limit: Decimal;
}

export interface TrackedLimit {
  id: string;
  label: string;
  unit: Unit;
  /** Null where it is no one figure: a percent of equity, or a limit that only some symbols have. */
  limit: DecimalText | null;
  /** All that sets it. While that stays the same, versions share a row. */
  setting: unknown;
  /** Null if the reading cannot tell. A limit without it is measured by the check that each entry passed. */
  measure?(figures: Figures, at: IsoTime): Use | null;
}

type Limits = Version["limits"];

function lossLimit(limits: Limits, code: LossCode): TrackedLimit[] {
  if (!limitsLoss(limits, code)) return [];
  const terms = lossTermsOf(limits, code);
  function measure({ risk }: Figures, at: IsoTime): Use {
    const baseline = code === "drawdown" ? risk.peakEquity : at < risk.dayEndsAt ? risk.dayStartEquity : risk.equity;
    return { used: max(ZERO, dec(baseline).minus(risk.equity)), limit: allowedLoss(terms, baseline) ?? ZERO };
  }
  const limit = terms.percent === undefined ? (terms.amount ?? null) : null;
  return [{ id: code, label: RULES[code].label, unit: "money", limit, setting: terms, measure }];
}

function fixedLimit(
  label: string,
  unit: Unit,
  limit: DecimalText | undefined,
  usedIn: (figures: Figures) => Decimal | null | undefined,
): TrackedLimit[] {
  if (limit === undefined) return [];
  function measure(figures: Figures): Use | null {
    const used = usedIn(figures);
    return used ? { used, limit: dec(limit ?? 0) } : null;
  }
  return [{ id: label, label, unit, limit, setting: limit, measure }];
}

const grossIn = ({ exposure }: Figures): Decimal | undefined => exposure && dec(exposure.long).plus(exposure.short);

const leverageIn = (figures: Figures): Decimal | undefined =>
  dec(figures.risk.equity).gt(0) ? grossIn(figures)?.div(figures.risk.equity) : undefined;

const assetLimits = ({ maxAssetExposure = {} }: Limits): TrackedLimit[] =>
  Object.entries(maxAssetExposure).flatMap(([asset, limit]) =>
    (["long", "short"] as const).flatMap((side) =>
      fixedLimit(`${asset}, ${side}`, "money", limit, ({ assets }) => assets && dec(assets[asset]?.[side] ?? 0)),
    ),
  );

/** No reading holds what these limit. */
const CHECKED_AT_ENTRY: ReasonCode[] = [
  "order_notional",
  "position_quantity",
  "position_notional",
  "concentration",
  "position_risk",
  "open_orders",
  "entry_rate",
  "entry_frequency",
];

const entryLimits = (limits: Limits): TrackedLimit[] =>
  CHECKED_AT_ENTRY.flatMap((code) => {
    const { label, unit, keys } = RULES[code];
    const valueIn = (source: Record<string, unknown>): unknown => source[keys[0] ?? ""];
    const general = valueIn(limits);
    const own = Object.entries(limits.perSymbol ?? {}).flatMap(([symbol, each]) =>
      valueIn(each) === undefined ? [] : [[symbol, valueIn(each)]],
    );
    if (general === undefined && own.length === 0) return [];
    return { id: code, label, unit, limit: general === undefined ? null : String(general), setting: { general, own } };
  });

export const limitsTrackedIn = (limits: Limits, isOnMargin: boolean): TrackedLimit[] => [
  ...lossLimit(limits, "daily_loss"),
  ...lossLimit(limits, "drawdown"),
  ...fixedLimit(RULES.gross_exposure.label, "money", limits.maxGrossExposure, grossIn),
  ...fixedLimit(RULES.leverage.label, "times", limits.maxLeverage ?? (isOnMargin ? "1" : undefined), leverageIn),
  ...assetLimits(limits),
  ...entryLimits(limits),
];
