import { dec } from "../decimal";
import type { Mandate } from "../rules";
import type { Instrument } from "../venue-read";

const above = (a: string | undefined, b: string | undefined): boolean => a !== undefined && b !== undefined && dec(a).gt(b);

/** Rules that can never fire, or that the venue cannot meet. `listed` is what the venue lists, if it has been read. */
export function mandateWarnings(mandate: Mandate, listed?: Record<string, Instrument>): string[] {
  const unknownSymbols = mandate.symbols.filter((symbol) => listed && !listed[symbol]);
  const withoutStops = mandate.symbols.filter((symbol) => listed?.[symbol]?.legs === "none");
  const warnings: [applies: boolean, warning: string][] = [
    [mandate.symbols.length === 0, "symbols is empty, so nothing can be entered."],
    [
      unknownSymbols.length > 0,
      `The venue has no quote for ${unknownSymbols.slice(0, 10).join(", ")} yet, so entries there will abstain.`,
    ],
    [
      mandate.requireStop && withoutStops.length > 0,
      `The venue takes no stop on ${withoutStops.slice(0, 10).join(", ")}, so requireStop refuses every entry there.`,
    ],
    [
      above(mandate.approvalNotional, mandate.maxOrderNotional),
      "approvalNotional is above maxOrderNotional, so no single order is ever held: only several within an hour can reach it.",
    ],
    [
      above(mandate.maxOrderNotional, mandate.maxPositionNotional) && !mandate.allowShort,
      "maxOrderNotional is above maxPositionNotional, which always refuses first.",
    ],
    [above(mandate.maxDailyLoss, mandate.maxDrawdown), "maxDailyLoss is above maxDrawdown, which always latches first."],
    [mandate.stopLossOverridePct !== undefined && !mandate.minHoldDays, "stopLossOverridePct does nothing without minHoldDays."],
    [
      above(mandate.maxConcentrationPct, "100") && !mandate.allowShort,
      "maxConcentrationPct is above 100, which a position bought with cash cannot reach.",
    ],
    [mandate.duplicateWindowSeconds === 0, "duplicateWindowSeconds is 0, so no order is ever a duplicate."],
    [
      mandate.approvalNotional !== undefined && mandate.approvalTtlSeconds === 0,
      "approvalTtlSeconds is 0, so every hold expires at once.",
    ],
  ];
  return warnings.filter(([applies]) => applies).map(([, warning]) => warning);
}
