import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { QUICK_RANGES } from "./ranges";

test("a quick range has fixed ends, and a day is the viewer's, even one of 23 hours", () => {
  const now = DateTime.fromISO("2026-03-09T00:20:31", { zone: "America/New_York" });
  expect(QUICK_RANGES["Last hour"](now)).toEqual({ from: "2026-03-09T03:21:00.000Z", to: "2026-03-09T04:21:00.000Z" });
  expect(QUICK_RANGES.Yesterday(now)).toEqual({ from: "2026-03-08T05:00:00.000Z", to: "2026-03-09T04:00:00.000Z" });
});
