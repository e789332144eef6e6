import { expect, test } from "vitest";
import { HOUR_MS, iso, msOf } from "@/lib/core/time";
import { chanceOfExcess } from "./drift";
import { periodOf } from "./period";
import { reflect } from "./reflect";
import type { ReflectedTrade } from "./summary";

const WEEK = periodOf("weekly", "2026-03-04", "UTC");
type Change = Partial<ReflectedTrade>;
const times = (count: number, change: Change = {}) => Array.from({ length: count }, () => change);

const on = (day: string, changes: Change[]): ReflectedTrade[] =>
  changes.map((change, index) => {
    const openedMs = msOf(day) + index * 2 * HOUR_MS;
    const usual = { symbol: "ACME", size: "100", currency: "USD", net: "10", r: null };
    return { id: `${day}-${index}`, openedAt: iso(openedMs), closedAt: iso(openedMs + HOUR_MS), ...usual, ...change };
  });
const week = (before: Change[], during: Change[]) => reflect([...on("2026-02-02", before), ...on("2026-03-02", during)], WEEK)[0];

test("Fisher's test gives the tea-tasting figures, and holds for large samples", () => {
  expect(chanceOfExcess({ count: 4, of: 4 }, { count: 0, of: 4 })).toBeCloseTo(1 / 70, 12);
  expect(chanceOfExcess({ count: 3, of: 4 }, { count: 1, of: 4 })).toBeCloseTo(17 / 70, 12);
  expect(chanceOfExcess({ count: 0, of: 50_000 }, { count: 50_000, of: 50_000 })).toBeCloseTo(1, 5);
});

test("periods follow the calendar of their zone, through a change of clocks", () => {
  expect(WEEK).toMatchObject({ firstDay: "2026-03-02", lastDay: "2026-03-08", baselineFrom: "2025-12-02T00:00:00.000Z" });
  expect(periodOf("monthly", "2024-02-10", "UTC").lastDay).toBe("2024-02-29");
  expect(periodOf("daily", "2026-03-08", "America/New_York")).toMatchObject({
    from: "2026-03-08T05:00:00.000Z",
    to: "2026-03-09T04:00:00.000Z",
  });
});

test.each([
  [5, "200", "rose"],
  [5, "50", "fell"],
  [5, "100", "no_clear_change"],
  [5, "110", "no_clear_change"],
  [4, "200", "too_few"],
])("%i trades of size %s after 20 of size 100: %s", (count, size, finding) => {
  expect(week(times(20), times(count, { size }))?.drift[0]).toMatchObject({ habit: "size", finding });
});

test("a larger median that chance explains is not drift", () => {
  const mixed = (small: number, large: number) => [...times(small), ...times(large, { size: "300" })];
  expect(week(mixed(6, 5), mixed(2, 3))?.drift[0]).toMatchObject({ period: { median: "300" }, finding: "no_clear_change" });
});

test("a strategy decays against its own past, and not when it wins less often but earns more", () => {
  const before = ["fading", "steady", "patient"].flatMap((strategy) => times(8, { strategy }));
  const during = [
    ...times(5, { strategy: "steady" }),
    ...times(5, { strategy: "fading", net: "-1" }),
    ...times(5, { strategy: "patient", net: "-1" }),
    { strategy: "patient", net: "500" },
    ...times(6, { strategy: "new", net: "-9" }),
  ];
  expect(week(before, during)?.strategies.map(({ strategy, finding }) => [strategy, finding])).toEqual([
    ["fading", "decayed"],
    ["new", "too_few"],
    ["steady", "no_clear_decay"],
    ["patient", "no_clear_decay"],
  ]);
});

test("each kind of mistake is named, and neither a win nor an ordinary loss is one", () => {
  const during = [
    { net: "-1", confidence: 0.75, r: -1.25 },
    { net: "-2", confidence: 0.8 },
    { net: "-3", size: "150" },
    { net: "-4", r: -2 },
    { net: "-30" },
    { net: "5", confidence: 1, size: "900" },
  ];
  const reflection = week(times(5, { net: "-10" }), during);
  expect(reflection?.mistakes.map(({ net, kinds }) => [net, ...kinds])).toEqual([
    ["-30", "outsized_loss"],
    ["-4", "past_stop"],
    ["-3", "sized_up_after_losses"],
    ["-2", "confident_loss"],
  ]);
  expect(reflection?.period).toEqual({ trades: 6, wins: 1, net: "-35", longestLosingStreak: 5 });
});

test("a long list of mistakes is cut, and its total is not", () => {
  const reflection = week([], times(60, { net: "-0.1", confidence: 0.9 }));
  expect(reflection?.mistakes).toHaveLength(50);
  expect(reflection?.mistakeTotal).toEqual({ trades: 60, net: "-6" });
});

test("currencies stay apart, and trades after the period or before its baseline change nothing", () => {
  const during = on("2026-03-02", [{}, { currency: "EUR", net: "3" }]);
  const reflections = reflect(during, WEEK);
  expect(reflections.map(({ currency, period }) => [currency, period.net])).toEqual([
    ["EUR", "3"],
    ["USD", "10"],
  ]);
  expect(reflect([...on("2025-12-01", times(5)), ...during, ...on("2026-03-09", [{ closedAt: WEEK.to }])], WEEK)).toEqual(
    reflections,
  );
});
