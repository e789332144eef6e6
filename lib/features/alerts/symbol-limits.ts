import { type Decimal, dec, rounded, text } from "@/lib/core/decimal";
import { type ReasonCode, RULES } from "@/lib/core/rules";
import { limitOf, type SymbolLimit } from "@/lib/core/rules/per-symbol";
import type { LimitUse, MeterInput } from "@/lib/core/rules/rule";
import { sizeOf, symbolsInUse } from "@/lib/core/rules/size";
import type { Unit } from "@/lib/core/verdict";
import { riskAtStops } from "@/lib/core/world/stop-risk";

/** These show only the fullest symbol and limit, which would hide every other. */
export const METERS_OF_ONE_SYMBOL = ["largestPosition", "positionRisk"];

function shareOfEquity({ world, equity }: MeterInput, symbol: string): Decimal | null {
  const worth = sizeOf(world, symbol, "money");
  return worth && equity !== null && dec(equity).gt(0) ? worth.times(100).div(equity) : null;
}

const WATCHED: { code: ReasonCode; key: SymbolLimit; read(input: MeterInput, symbol: string): Decimal | null }[] = [
  { code: "position_quantity", key: "maxPositionQty", read: ({ world }, symbol) => sizeOf(world, symbol, "qty") },
  { code: "position_notional", key: "maxPositionNotional", read: ({ world }, symbol) => sizeOf(world, symbol, "money") },
  { code: "concentration", key: "maxConcentrationPct", read: shareOfEquity },
  { code: "position_risk", key: "maxPositionRisk", read: ({ world, mandate }, symbol) => riskAtStops(world, mandate, symbol) },
];

interface SymbolLimitUse extends Pick<LimitUse, "actual" | "limit"> {
  name: string;
  label: string;
  unit: Unit;
}

/** Each limit on a position, in each symbol that is in use. */
export function symbolLimitUses(input: MeterInput): SymbolLimitUse[] {
  const { world, mandate } = input;
  return symbolsInUse(world, mandate).flatMap((symbol) =>
    WATCHED.flatMap(({ code, key, read }) => {
      const limit = limitOf(mandate, symbol, key);
      if (limit === undefined) return [];
      const { label, unit } = RULES[code];
      const used = world.portfolio.readable ? read(input, symbol) : null;
      const actual = used && (unit === "qty" ? text(used) : rounded(used));
      return { name: `${code} ${symbol}`, label: `${label} in ${symbol}`, unit, actual, limit };
    }),
  );
}
