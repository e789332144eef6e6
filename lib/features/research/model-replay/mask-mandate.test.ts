import { expect, test } from "vitest";
import { mandateSchema } from "@/lib/core/rules";
import type { Bars } from "../bars/bar";
import { maskMandate, maskZone } from "./mask";

test("a masked mandate keeps the replayed symbol's own limits, and names no symbol or hours", () => {
  const perSymbol = { ACME: { maxPositionQty: 12, maxOrderNotional: 700 }, BOLT: { maxOrderNotional: 5 } };
  const mandate = mandateSchema.parse({ symbols: ["ACME", "BOLT"], maxOrderNotional: 100, perSymbol });
  const masked = maskMandate(mandate, { symbol: "ACME", open: Float64Array.of(250) } as Bars);
  expect(masked).toMatchObject({ maxPositionQty: "30", maxOrderNotional: "700" });
  expect(JSON.stringify(masked)).not.toMatch(/ACME|BOLT/);
  expect(maskZone('- timezone: Asia/Tokyo\n- tradingHours: [{"from":"09:00"}]\nrest')).toBe("rest");
});
