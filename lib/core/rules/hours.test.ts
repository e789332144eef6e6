import { expect, test } from "vitest";
import { isOutsideHours } from "./hours";
import { mandateSchema } from "./index";

const inside = (days, from, to, at) =>
  !isOutsideHours(mandateSchema.parse({ symbols: [], timezone: "America/New_York", tradingHours: [{ days, from, to }] }), at);

test.each([
  ["the last moment before the start", ["fri"], "9:30", "16:00", "2026-03-06T14:29:59.999Z", false],
  ["the start in winter", ["fri"], "9:30", "16:00", "2026-03-06T14:30:00.000Z", true],
  ["the start in summer", ["mon"], "09:30", "16:00", "2026-03-09T13:30:00.000Z", true],
  ["the last moment before the end", ["mon"], "09:30", "16:00", "2026-03-09T19:59:59.999Z", true],
  ["the end", ["mon"], "09:30", "16:00", "2026-03-09T20:00:00.000Z", false],
  ["the zone's day, where UTC's has turned", ["mon"], "00:00", "24:00", "2026-03-10T03:59:00.000Z", true],
  ["Sunday's night, on Monday", ["sun"], "18:00", "02:00", "2026-03-02T06:59:00.000Z", true],
  ["the small hours of the day that a night begins on", ["mon"], "18:00", "02:00", "2026-03-02T06:59:00.000Z", false],
  ["the midnight that a window ends at", ["sun"], "18:00", "00:00", "2026-03-02T05:00:00.000Z", false],
  ["a start that the clock skips", ["sun"], "02:30", "04:00", "2026-03-08T07:00:00.000Z", true],
  ["the first pass of a repeated hour", ["sun"], "01:00", "01:30", "2026-11-01T05:10:00.000Z", true],
  ["its second pass", ["sun"], "01:00", "01:30", "2026-11-01T06:10:00.000Z", true],
])("%s", (_case, days, from, to, at, expected) => {
  expect(inside(days, from, to, at)).toBe(expected);
});
