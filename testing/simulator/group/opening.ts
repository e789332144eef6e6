import type { Dice } from "@/lib/core/dice";
import { type AccountTerms, DESK, FUND, HIGHEST_EXPOSURE_LIMIT, type Limits, type Opening } from "./model/script";

/** An account's own limits are left out, so that it is the group's that decide. */
function drawAccount(dice: Dice, onMargin: boolean): AccountTerms {
  return {
    cash: onMargin ? 60_000 : 200_000,
    ...(onMargin && { leverage: 5 }),
    feeBps: dice.pick([0, 0, 5]),
    mandate: {
      symbols: onMargin ? ["XBT", "F", "X/USD"] : ["X/USD", "Y"],
      allowShort: onMargin || dice.chance(50),
      onBreach: dice.pick(["reject", "resize"] as const),
      maxPortfolioAgeSeconds: dice.pick([90, 120, 300]),
      ...(dice.chance(35) && { onLoss: "close" as const }),
      ...(dice.chance(30) && { approvalNotional: dice.pick([6000, 20_000]) }),
    },
  };
}

export function drawLimits(dice: Dice, timezone: Limits["timezone"]): Limits {
  const hasGross = dice.chance(85);
  const byAsset = { X: dice.pick([10_000, 18_000, 30_000]), ...(dice.chance(50) && { [dice.pick(["Y", "F"])]: 12_000 }) };
  return {
    ...(hasGross && { maxGrossExposure: dice.pick([25_000, 40_000, HIGHEST_EXPOSURE_LIMIT]) }),
    ...((!hasGross || dice.chance(75)) && { maxAssetExposure: byAsset }),
    ...(dice.chance(85) && { assets: { X: ["X/USD", "XBT"] } }),
    ...(dice.chance(70) && { maxDailyLoss: dice.pick([600, 1200, 3000]) }),
    ...(dice.chance(70) && { maxDrawdown: dice.pick([800, 1500, 4000]) }),
    timezone,
  };
}

/** Three to five accounts. The first is on cash and the second on margin, and the first is in both groups. */
export function drawOpening(dice: Dice): Opening {
  const ids = ["A", "B", "C", "D", "E"].slice(0, dice.between(3, 5));
  const accounts = Object.fromEntries(ids.map((id, n) => [id, drawAccount(dice, n === 1 || (n > 1 && dice.chance(50)))]));
  const limits = (): Limits => drawLimits(dice, dice.pick(["UTC", "Asia/Tokyo"] as const));
  return {
    accounts,
    groups: {
      [FUND]: { accounts: ids.length > 3 && dice.chance(40) ? ids.slice(0, -1) : ids, limits: limits() },
      [DESK]: { accounts: ["A", dice.pick(ids.slice(1))], limits: limits() },
    },
    endsWithFlatten: dice.chance(50),
    equityIntervalMs: dice.pick([0, 60_000]),
  };
}
