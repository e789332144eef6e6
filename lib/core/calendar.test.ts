import { expect, test } from "vitest";
import { calendarPeriod } from "./calendar";

test.each([
  ["day", "2026-03-08", "America/New_York", "2026-03-08T05:00", "2026-03-09T04:00"],
  ["day", "2026-11-01", "America/New_York", "2026-11-01T04:00", "2026-11-02T05:00"],
  ["week", "2026-03-08", "America/New_York", "2026-03-02T05:00", "2026-03-09T04:00"],
  ["week", "2026-01-01", "Asia/Kolkata", "2025-12-28T18:30", "2026-01-04T18:30"],
  // This day has no midnight, and the next one's evening has an hour twice.
  ["day", "2026-09-06", "America/Santiago", "2026-09-06T04:00", "2026-09-07T03:00"],
  ["day", "2026-04-04", "America/Santiago", "2026-04-04T03:00", "2026-04-05T04:00"],
] as const)("the %s of %s in %s runs from %s to %s UTC", (unit, day, zone, from, to) => {
  expect(calendarPeriod(unit, day, zone)).toMatchObject({ from: `${from}:00.000Z`, to: `${to}:00.000Z` });
});
